import { typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json } from '@/lib/protocol/json';
import { familyOf, providesCodeExecution } from '@/lib/protocol/tools';
import { WEB_SEARCH } from '../examples';
import { dropField, setField } from '../fixes';
import type { Path } from '../path';
import type { RuleFindings, Rule } from '../rule';

const LISTS = ['allowed_domains', 'blocked_domains'];
const OLDEST_CODE_EXECUTION = 'code_execution_20260120';
const isWebTool = (definition: Json): boolean =>
  ['web_search', 'web_fetch'].includes(familyOf(definition) ?? '');

export const webTools: Rule = {
  id: 'web-tools',
  severity: 'error',
  summary:
    'A web tool has `allowed_domains` or `blocked_domains`, not both, with no scheme or wildcard in a host. From 20260209 on it needs code execution of 20260120 or later, if any.',
  cause: 'The list holds URLs or patterns in place of domains, or one tool was upgraded without the other.',
  wording: ['allowed_domains', 'blocked_domains', 'beside this web tool'],
  example: { tools: [{ ...WEB_SEARCH, allowed_domains: ['https://example.com'] }] },

  tool(definition, path) {
    if (!isWebTool(definition)) return undefined;
    const lists = LISTS.map((key) => asList(asObject(definition)[key]));
    if (lists.every((list) => list.length > 0)) {
      return {
        path,
        message: 'Give `allowed_domains` or `blocked_domains`, not both.',
        fix: () => dropField([...path, 'blocked_domains']),
      };
    }
    return LISTS.map((key, which) =>
      lists[which]?.map((domain, index) => checkDomain(asString(domain), [...path, key, index])),
    );
  },

  request: ({ tools }) =>
    tools.map((definition, index) => {
      if (familyOf(definition) !== 'code_execution' || typeOf(definition) >= OLDEST_CODE_EXECUTION)
        return undefined;
      const web = tools.find((other) => isWebTool(other) && typeOf(other).slice(-8) >= '20260209');
      return (
        web !== undefined && {
          path: ['tools', index, 'type'],
          severity: providesCodeExecution(web) ? 'error' : 'warning',
          message: `\`${typeOf(web)}\` runs code itself, and \`${typeOf(definition)}\` is too old to sit beside this web tool.`,
          fix: () => setField(['tools', index, 'type'], OLDEST_CODE_EXECUTION),
        }
      );
    }),
};

function checkDomain(domain: string, path: Path): RuleFindings {
  const bare = domain.replace(/^\w+:\/\//, '').replace(/^\*\./, '');
  const hasWildHost = /^[^/]*\*/.test(bare);
  return (
    (bare !== domain || hasWildHost) && {
      path,
      message: `\`${domain}\` has a scheme or a wildcard in its host. A bare domain covers its subdomains.`,
      fix: hasWildHost ? undefined : () => setField(path, bare),
    }
  );
}
