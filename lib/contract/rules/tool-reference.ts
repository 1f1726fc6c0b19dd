import { asList } from '@/lib/protocol/json';
import { familyOf, toolsetNameOf } from '@/lib/protocol/tools';
import { remove } from '../edits';
import { call, exchange, result } from '../examples';
import { blockPath, dotted } from '../path';
import { listed } from '../phrases';
import type { Site } from '../rounds';
import type { Rule, CachedFindings } from '../rule';
import { referencesIn } from '../tool-uses';

export const toolReference: Rule = {
  id: 'tool-reference',
  severity: 'error',
  summary: 'Every `tool_reference` in the history names a tool of this request.',
  cause:
    'A tool that an earlier search found has since been removed or renamed, as when an MCP server disconnects. Keep it declared, with `defer_loading`.',
  wording: ['not found in available tools', 'tool_reference_unresolved'],
  example: exchange([call()], [result({ content: [{ type: 'tool_reference', tool_name: 'get_tides' }] })]),

  block: {
    tool_result: (site) => asList(site.block.content).length > 0 && checkReferences(site),
    tool_search_tool_result: checkReferences,
  },
};

function checkReferences(site: Site): CachedFindings {
  const references = referencesIn(site).filter(({ name }) => name);
  if (references.length === 0) return undefined;
  return ({ toolsByName, offered, lacksSetup }) => {
    const dangling = references.filter(({ name }) => !toolsByName.has(name));
    const [first] = dangling;
    if (!first || lacksSetup) return undefined;
    // A toolset's members are not listed in the request.
    const mayBeMember = offered.some((tool) => familyOf(tool) === 'mcp_toolset' || toolsetNameOf(tool));
    return {
      path: blockPath(site),
      severity: mayBeMember ? 'warning' : 'error',
      message: `This result refers to ${listed(dangling.map(({ name }) => name))}, which \`tools\` does not declare.`,
      apiError: `Tool reference '${first.name}' not found in available tools`,
      fix: () => ({
        title: 'Remove the reference',
        edits: dangling.map(({ path }) => remove(path)),
        dropped: dangling.map(({ name, path }) => `the reference to \`${name}\` at ${dotted(path)}`),
      }),
    };
  };
}
