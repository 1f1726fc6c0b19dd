import t from '@/lib/messages/en/findings';
import { isKnownBlockType, typeOf } from '@/lib/protocol/blocks';
import { isList, stringifyJson, type Json } from '@/lib/protocol/json';
import { faultyField, keepAsJson, malformed } from '../blocks';
import { call, exchange, result } from '../examples';
import { dropField, replaceWith, setField } from '../fixes';
import { blockPath } from '../path';
import { apiPath, describeKind, kindOfValue, wrongKind } from '../phrases';
import type { Site } from '../rounds';
import type { RuleFindings, Rule } from '../rule';

const IN_RESULTS = new Set(['text', 'image', 'document', 'search_result', 'tool_reference', 'browser_state']);
const isResultBlock = (block: Json): boolean => IN_RESULTS.has(typeOf(block));

export const resultContent: Rule = {
  id: 'result-content',
  severity: 'error',
  get summary() {
    return t.contentSummary;
  },
  get cause() {
    return t.contentCause;
  },
  wording: [
    'must either be a string or a list of content blocks',
    'tool_result.content.0',
    'is_error: Input should be',
  ],
  example: exchange([call()], [result({ content: { celsius: 4 } })]),

  block: { tool_result: (site) => checkContent(site) ?? checkFlag(site) },
};

function checkContent(site: Site): RuleFindings {
  const { content } = site.block;
  if (content === undefined || typeof content === 'string') return undefined;
  const path = blockPath(site, 'content');
  if (content === null) {
    return {
      path,
      severity: 'warning',
      message: t.contentNull,
      fix: () => dropField(path),
    };
  }
  if (!isList(content) || (!content.some(isResultBlock) && content.some((item) => !typeOf(item)))) {
    const found = isList(content) ? 'a list of plain values' : kindOfValue(content);
    return {
      path,
      message: t.contentWrong({
        found: isList(content) ? t.plainValues : describeKind(kindOfValue(content)),
      }),
      apiError: `${apiPath(blockPath(site), 'tool_result', 'content')}: Found ${found}, but \`tool_result\` content must either be a string or a list of content blocks.`,
      fix: () =>
        isResultBlock(content) && !faultyField(content)
          ? replaceWith(t.putInList, path, [content])
          : replaceWith(t.serialise, path, stringifyJson(content)),
    };
  }
  const findings = content.flatMap((block, index) => {
    const type = typeOf(block);
    if (!type || isResultBlock(block)) return malformed(block, [...path, index]) ?? [];
    return {
      path: [...path, index],
      severity: isKnownBlockType(type) ? ('error' as const) : ('warning' as const),
      message: t.notResultBlock({ type }),
      apiError: `${apiPath(blockPath(site), 'tool_result', 'content', index)}: Input tag '${type}' found using 'type' does not match any of the expected tags`,
      fix: () => keepAsJson(block, [...path, index]),
    };
  });
  return findings.length > 0 ? findings : undefined;
}

function checkFlag(site: Site): RuleFindings {
  const flag = site.block.is_error;
  if (flag == null || typeof flag === 'boolean') return undefined;
  const path = blockPath(site, 'is_error');
  return {
    ...wrongKind(path, flag, 'a boolean', apiPath(blockPath(site), 'tool_result', 'is_error')),
    fix: () => setField(path, Boolean(flag) && flag !== 'false'),
  };
}
