// How the tools that a tool server offers meet those of a conversation.
import type { ToolBinding } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import type { ToolListing, ToolServerInfo } from '@/lib/local-api/remote-tools';
import { asObject, asString, sameJson, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { kindOf } from '@/lib/protocol/tools';
import { resultSourceKindOf } from '../kinds';

type Server = Pick<ToolServerInfo, 'name' | 'isModule'>;

export const nameOf = ({ definition }: Pick<ToolEntry, 'definition'>): string =>
  asString(asObject(definition).name);

/** A listing's tools, each bound to its server if that can answer it. */
export function offeredTools({ name: server, isModule }: Server, listing: ToolListing): ToolEntry[] {
  return listing.tools.map((definition) => {
    const tool = nameOf({ definition });
    const mcp = { server, tool, ...(isModule && { isModule }) };
    const isHandled = !listing.unhandled?.includes(tool);
    return {
      key: `${server} ${tool}`,
      definition,
      enabled: true,
      ...(isHandled && { source: { kind: 'mcp', mcp } }),
    };
  });
}

/** The offered tool that `tool` stands for: the one that it is bound to, or in a module the one of its name. */
export function counterpartOf(tool: ToolEntry, offered: readonly ToolEntry[]): ToolEntry | undefined {
  const binding = tool.source?.mcp;
  return offered.find((offer) => {
    const theirs = offer.source?.mcp;
    const isModule = !theirs || theirs.isModule;
    if (!binding) return isModule && nameOf(offer) === nameOf(tool);
    // A module's name is its path, which depends on where Loopstep was started.
    return (
      nameOf(offer) === binding.tool && (binding.isModule ? isModule : theirs?.server === binding.server)
    );
  });
}

/**
 * Has each tool answered by the offered one of its name, unless it has a mock or an MCP server of its own. Those
 * that `isOpen` refuses are left too. The list comes back as it is where nothing changes.
 */
export function answeredBy(
  tools: readonly ToolEntry[],
  offered: readonly ToolEntry[],
  isOpen: (tool: ToolEntry) => boolean = () => true,
): readonly ToolEntry[] {
  const bound = tools.map((tool): ToolEntry => {
    const kind = resultSourceKindOf(tool);
    if (kind === 'mock' || kind === 'mcp' || kindOf(tool.definition) === 'server' || !isOpen(tool))
      return tool;
    const own = tool.source?.mcp;
    if (kind === 'module' && offered.some(({ source }) => sameJson(source?.mcp, own))) return tool;
    const mcp =
      kind === 'module'
        ? bindingNamed(
            own?.tool,
            offered.filter(({ source }) => source?.mcp?.isModule),
          )
        : bindingNamed(nameOf(tool), offered);
    return mcp ? { ...tool, source: { ...tool.source, kind: 'mcp', mcp } } : tool;
  });
  return bound.every((tool, index) => tool === tools[index]) ? tools : bound;
}

/** A module comes before MCP servers. Where several are left, to pick one would be a guess. */
function bindingNamed(name: string | undefined, offered: readonly ToolEntry[]): ToolBinding | undefined {
  const named = offered.flatMap(({ source }) => (source?.mcp && source.mcp.tool === name ? source.mcp : []));
  const inModules = named.filter(({ isModule }) => isModule);
  const candidates = inModules.length > 0 ? inModules : named;
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** The offered tools that have no place in `tools` yet. */
export function missingFrom(tools: readonly ToolEntry[], offered: readonly ToolEntry[]): ToolEntry[] {
  const present = new Set(tools.map((tool) => counterpartOf(tool, offered)));
  const names = new Set(tools.map(nameOf));
  return offered.filter((offer) => !present.has(offer) && !names.has(nameOf(offer)));
}

/** What a program adds to a definition as it sends it, or the user chooses here, is no difference from the source. */
function sourceDefinition({ definition }: ToolEntry, offer: ToolEntry): JsonObject {
  const own = asObject(definition);
  const source = asObject(offer.definition);
  return withFields(source, {
    name: own.name,
    type: [own.type, source.type].every((type) => (type ?? 'custom') === 'custom') ? own.type : source.type,
    cache_control: source.cache_control ?? own.cache_control,
    eager_input_streaming: source.eager_input_streaming ?? own.eager_input_streaming,
  });
}

/** Gives each tool its counterpart's definition. One that has it already comes back as it is. */
export function withOfferedDefinitions(
  tools: readonly ToolEntry[],
  offered: readonly ToolEntry[],
): ToolEntry[] {
  return tools.map((tool) => {
    const offer = counterpartOf(tool, offered);
    const definition = offer ? sourceDefinition(tool, offer) : tool.definition;
    return sameJson(definition, tool.definition) ? tool : { ...tool, definition, draft: undefined };
  });
}

/**
 * Carries a server's change into the tools that came from it. Saving a module is the user's latest word, so it
 * overrides an edit made here. An MCP server changes by itself, so it does not, nor does it add tools.
 */
export function following(
  tools: readonly ToolEntry[],
  before: readonly ToolEntry[],
  after: readonly ToolEntry[],
  { isModule }: Server,
): readonly ToolEntry[] {
  if (!tools.some((tool) => counterpartOf(tool, [...before, ...after]))) return tools;
  const followed = tools.map((tool): ToolEntry => {
    const [old, next] = [counterpartOf(tool, before), counterpartOf(tool, after)];
    if (!old) return next ? { ...tool, enabled: true } : tool;
    if (!next) return { ...tool, enabled: false };
    const [own, was, now] = [asObject(tool.definition), asObject(old.definition), asObject(next.definition)];
    const fields = Object.keys({ ...was, ...now }).filter(
      (field) => !sameJson(was[field], now[field]) && (isModule || sameJson(was[field], own[field])),
    );
    if (fields.length === 0) return tool;
    const definition = withFields(own, Object.fromEntries(fields.map((field) => [field, now[field]])));
    return { ...tool, definition, draft: undefined };
  });
  const known = new Set(before.map(nameOf));
  const added = isModule ? missingFrom(tools, after).filter((offer) => !known.has(nameOf(offer))) : [];
  return [...followed, ...added];
}

/** The tools whose definition is not their counterpart's, each with the one that it would get. */
export function differingFrom(
  tools: readonly ToolEntry[],
  offered: readonly ToolEntry[],
): { readonly tool: ToolEntry; readonly definition: Json }[] {
  return withOfferedDefinitions(tools, offered).flatMap(({ definition }, index) => {
    const tool = tools[index];
    return tool && tool.definition !== definition ? { tool, definition } : [];
  });
}

export interface DefinitionChange {
  readonly name: string;
  readonly what: 'added' | 'changed' | 'removed';
  readonly before?: Json;
  readonly after?: Json;
}

export function changesBetween(old: readonly ToolEntry[], next: readonly ToolEntry[]): DefinitionChange[] {
  const byName = (tools: readonly ToolEntry[]): Map<string, Json> =>
    new Map(tools.map((tool) => [nameOf(tool), tool.definition]));
  const [were, are] = [byName(old), byName(next)];
  return [...new Set([...are.keys(), ...were.keys()])].flatMap((name) => {
    const [before, after] = [were.get(name), are.get(name)];
    if (sameJson(before, after)) return [];
    return { name, what: before ? (after ? 'changed' : 'removed') : 'added', before, after } as const;
  });
}

export function describeChanges(changes: readonly DefinitionChange[]): string {
  const phrases = (['changed', 'added', 'removed'] as const).flatMap((kind) => {
    const names = changes.filter(({ what }) => what === kind).map(({ name }) => name);
    return names.length === 0
      ? []
      : `${kind} ${names.length > 3 ? `${names.length} tools` : names.join(', ')}`;
  });
  return phrases.join('; ') || 'no definition changed';
}
