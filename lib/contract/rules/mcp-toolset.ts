import { asList, asObject, asString } from '@/lib/protocol/json';
import { familyOf } from '@/lib/protocol/tools';
import { insert } from '../edits';
import { dropField } from '../fixes';
import { hasBeta } from '../request';
import type { Rule } from '../rule';

export const mcpToolset: Rule = {
  id: 'mcp-toolset',
  severity: 'error',
  summary:
    'Each of `mcp_servers` has exactly one `mcp_toolset`, except under the `mcp-client-2025-04-04` header.',
  cause: 'The request was written for the first MCP beta, in which a server needed no entry in `tools`.',
  wording: ['mcp_toolset', 'mcp_servers'],
  example: { tools: [{ type: 'mcp_toolset', mcp_server_name: 'docs' }] },

  request(request) {
    const { tools, params, offered, setup } = request;
    const servers = asList(params.mcp_servers).map((server) => asString(asObject(server).name));
    const serverOf = (tool: unknown): string | undefined =>
      familyOf(asObject(tool)) === 'mcp_toolset' ? asString(asObject(tool).mcp_server_name) : undefined;
    const used = tools.map(serverOf);
    const isHeaderKnown = setup.betas?.some((beta) => beta.startsWith('mcp-client'));
    return [
      used.map((name, index) => {
        if (name === undefined || (servers.includes(name) && used.indexOf(name) === index)) return undefined;
        return {
          path: ['tools', index],
          message: servers.includes(name)
            ? `\`${name}\` already has an \`mcp_toolset\`.`
            : `\`mcp_servers\` has no server named \`${name}\`.`,
          fix: () => dropField(['tools', index]),
        };
      }),
      !hasBeta(request, 'mcp-client-2025-04-04') &&
        servers.map(
          (name, index) =>
            !offered.some((tool) => serverOf(tool) === name) && {
              path: ['mcp_servers', index],
              severity: isHeaderKnown ? 'error' : 'warning',
              message: `No \`mcp_toolset\` names \`${name}\`. Only the \`mcp-client-2025-04-04\` header allows that.`,
              fix: () => ({
                title: 'Add its toolset',
                edits: [insert(['tools', tools.length], [{ type: 'mcp_toolset', mcp_server_name: name }])],
              }),
            },
        ),
    ];
  },
};
