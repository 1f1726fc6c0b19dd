import t from '@/lib/messages/en/findings';
import { callerIdOf, isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { groupBy } from '@/lib/util/group';
import { set, type Fix } from './edits';
import { blockPath, valueAt, type Path } from './path';
import { memoByRequest, nameOf, type CheckedRequest } from './request';
import type { Site } from './rounds';

// The places in a request that name a tool.

function allCalls({ rounds }: CheckedRequest): Call[] {
  const all: Call[] = [];
  for (const { calls } of rounds) for (const call of calls) all.push(call);
  return all;
}

/** The client calls to each tool. A toolset's members are not tools of their own. */
export const callsByName = memoByRequest((request) =>
  groupBy(allCalls(request), ({ name, block }) => (block.toolset_name ? undefined : name)),
);

/** By the id of the code execution that made them. */
export const callsByCaller = memoByRequest((request) =>
  groupBy(allCalls(request), ({ block }) => callerIdOf(block)),
);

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

const referencesByName = memoByRequest(({ pairing }) =>
  groupBy(
    pairing.entries.flatMap(({ results }) => results.flatMap(referencesIn)),
    ({ name }) => name,
  ),
);

/** Renames the tool at `path`, and all that refers to it. */
export function renameTool(request: CheckedRequest, path: Path, name: string): Fix {
  const old = nameOf(request.tools[Number(path[1])]);

  const uses = [
    ...(asObject(request.params.tool_choice).name === old ? [['tool_choice', 'name']] : []),
    ...callsTo(request, old).map((call) => blockPath(call, 'name')),
    ...(referencesByName(request).get(old) ?? []).map((reference) => [...reference.path, 'tool_name']),
  ];
  return {
    title: (uses.length > 0 ? t.renameToolEverywhere : t.renameTool)({ name }),
    edits: [[...path, 'name'], ...uses].map((at) => set(at, name)),
  };
}
