import { enabledTools, newTool, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import { asList, asObject, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { builtInOf, familyOf, labelOf } from '@/lib/protocol/tools';

/** Sets the tools, and what goes with them elsewhere in the request: beta headers, MCP servers and `tool_choice`. */
export function withTools(setup: Setup, tools: readonly ToolEntry[]): Setup {
  return [followBetas, followMcpServers, followToolChoice].reduce<Setup>(
    (next, follow) => follow(setup, next),
    { ...setup, tools },
  );
}

const betasNeeded = (setup: Setup): Set<string> =>
  new Set(enabledTools(setup).flatMap(({ definition }) => builtInOf(definition)?.beta ?? []));

function followBetas(before: Setup, after: Setup): Setup {
  const [had, needs] = [betasNeeded(before), betasNeeded(after)];
  const added = [...needs].filter((beta) => !had.has(beta));
  if (!after.betas && added.length === 0) return after;
  const kept = (after.betas ?? []).filter((beta) => needs.has(beta) || !had.has(beta));
  return { ...after, betas: [...new Set([...kept, ...added])] };
}

/**
 * The key of the tool that each `tool_choice` was last known to force. While a name is being typed it can be
 * empty or another tool's, and then the name alone no longer tells.
 */
const forcedKeys = new WeakMap<JsonObject, string>();

const nameOf = (tool: ToolEntry | undefined): Json | undefined => asObject(tool?.definition).name;

function followToolChoice(before: Setup, after: Setup): Setup {
  const choice = asObject(before.params.tool_choice);
  if (choice.type !== 'tool') return after;
  const forced =
    before.tools.find(({ key }) => key === forcedKeys.get(choice)) ??
    [...enabledTools(before), ...before.tools].find((tool) => nameOf(tool) === choice.name);
  if (!forced) return after;
  const name = nameOf(after.tools.find(({ key }) => key === forced.key));
  const followed = name === undefined || name === nameOf(forced) ? choice : { ...choice, name };
  forcedKeys.set(followed, forced.key);
  return followed === choice ? after : { ...after, params: { ...after.params, tool_choice: followed } };
}

const serverNameOf = ({ definition }: ToolEntry): Json | undefined => asObject(definition).mcp_server_name;

const mcpToolsets = (setup: Setup): ToolEntry[] =>
  enabledTools(setup).filter((tool) => familyOf(tool.definition) === 'mcp_toolset');

export function mcpServerOf({ params }: Setup, tool: ToolEntry): Json | undefined {
  return asList(params.mcp_servers).find((server) => asObject(server).name === serverNameOf(tool));
}

/** The API refuses a server without its toolset, so the two enter and leave the request together. */
function followMcpServers(before: Setup, after: Setup): Setup {
  const [had, has] = [mcpToolsets(before), mcpToolsets(after)];
  const lacking = (tools: ToolEntry[], others: ToolEntry[]): ToolEntry[] =>
    tools.filter((tool) => !others.some((other) => serverNameOf(other) === serverNameOf(tool)));
  const leaving = new Map(lacking(had, has).map((tool) => [tool.key, mcpServerOf(before, tool)]));
  const entering = lacking(has, had).filter((tool) => !mcpServerOf(before, tool));
  if (leaving.size + entering.length === 0) return after;

  const servers = [
    ...asList(before.params.mcp_servers).filter((server) => ![...leaving.values()].includes(server)),
    ...entering.map((tool) => ({
      ...asObject(leaving.get(tool.key) ?? tool.mcpServer ?? { type: 'url', url: '' }),
      name: serverNameOf(tool),
    })),
  ];
  return {
    ...after,
    params: withFields(after.params, { mcp_servers: servers.length > 0 ? servers : undefined }),
    tools: after.tools.map((tool) =>
      leaving.has(tool.key) ? { ...tool, mcpServer: leaving.get(tool.key) } : tool,
    ),
  };
}

export function withMcpServerUrl(setup: Setup, tool: ToolEntry, url: string): Setup {
  const servers = asList(setup.params.mcp_servers);
  const server = mcpServerOf(setup, tool);
  const changed = { ...asObject(server ?? { type: 'url', name: serverNameOf(tool) }), url };
  const mcp_servers = server ? servers.with(servers.indexOf(server), changed) : [...servers, changed];
  return { ...setup, params: { ...setup.params, mcp_servers } };
}

/** `name`, else `name_2`, `name_3` and so on. */
export function unusedName(name: string, taken: readonly string[]): string {
  const stem = name.replace(/_\d+$/, '');
  const used = new Set(taken);
  let candidate = name;
  for (let copy = 2; used.has(candidate); copy++) candidate = `${stem}_${copy}`;
  return candidate;
}

export function withUnusedName(definition: JsonObject, { tools }: Setup): JsonObject {
  const field = familyOf(definition) === 'mcp_toolset' ? 'mcp_server_name' : 'name';
  const taken = tools.map((tool) => labelOf(tool.definition));
  return { ...definition, [field]: unusedName(labelOf(definition), taken) };
}

/** A tool of a name that is already there gives it its definition, and leaves its result source and switch. */
export function mergeTools(tools: readonly ToolEntry[], incoming: readonly ToolEntry[]): ToolEntry[] {
  const places = new Map(tools.map(({ definition }, index) => [labelOf(definition), index]));
  const merged = [...tools];
  for (const tool of incoming) {
    const name = labelOf(tool.definition);
    const index = (name ? places.get(name) : undefined) ?? merged.length;
    const { definition, draft, ...kept } = merged[index] ?? tool;
    merged[index] = { ...tool, ...kept, ...(tool.mcpServer !== undefined && { mcpServer: tool.mcpServer }) };
    places.delete(name);
  }
  return merged;
}

export function copyOf(tool: ToolEntry, setup: Setup): ToolEntry {
  return newTool(withUnusedName(asObject(tool.definition), setup), tool.source);
}
