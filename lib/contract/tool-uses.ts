import { isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { set, type Fix } from './edits';
import { blockPath, valueAt, type Path } from './path';
import { nameOf, type CheckedRequest } from './request';
import type { Site } from './rounds';

// The places in a request that name a tool.

const grouped = new WeakMap<CheckedRequest, Map<string, Call[]>>();

/** The client calls to each tool. A toolset's members are not tools of their own. */
export function callsByName(request: CheckedRequest): ReadonlyMap<string, readonly Call[]> {
  const known = grouped.get(request);
  if (known) return known;
  const byName = new Map<string, Call[]>();
  for (const { calls } of request.rounds) {
    for (const call of calls) {
      if (!call.block.toolset_name && !byName.get(call.name)?.push(call)) byName.set(call.name, [call]);
    }
  }
  grouped.set(request, byName);
  return byName;
}

export const callsTo = (request: CheckedRequest, name: string): readonly Call[] =>
  callsByName(request).get(name) ?? [];

/** The `tool_reference` blocks in a client's result or in a tool search's. */
export function referencesIn(site: Site): { name: string; path: Path }[] {
  const within = site.block.type === 'tool_result' ? ['content'] : ['content', 'tool_references'];
  return asList(valueAt(site.block, within)).flatMap((block: Json, index) =>
    isBlock(block, 'tool_reference')
      ? [{ name: asString(block.tool_name), path: blockPath(site, ...within, index) }]
      : [],
  );
}

/** Renames the tool at `path`, and all that refers to it. */
export function renameTool(request: CheckedRequest, path: Path, name: string): Fix {
  const old = nameOf(request.tools[Number(path[1])]);
  const references = request.pairing.entries.flatMap(({ results }) => results.flatMap(referencesIn));
  const uses = [
    ...(asObject(request.params.tool_choice).name === old ? [['tool_choice', 'name']] : []),
    ...callsTo(request, old).map((call) => blockPath(call, 'name')),
    ...references
      .filter((reference) => reference.name === old)
      .map((reference) => [...reference.path, 'tool_name']),
  ];
  return {
    title: `Rename the tool to \`${name}\`${uses.length > 0 ? ', wherever it is used' : ''}`,
    edits: [[...path, 'name'], ...uses].map((at) => set(at, name)),
  };
}
