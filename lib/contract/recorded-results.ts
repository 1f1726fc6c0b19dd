import { messageAt, rowAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, isBlock, roleOf, type Block } from '@/lib/protocol/blocks';
import { sameJson, withFields, type Json } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { groupBy } from '@/lib/util/group';
import { isPlaceholder } from './results';
import type { RecordedResults } from './rule';

interface Site {
  readonly node: NodeId;
  readonly block: Block<'tool_result'>;
}

/** The tree is gone through only once a result is asked for. The earliest is taken, since clients clear old ones. */
export function recordedResultsIn(tree: Tree): RecordedResults {
  let byId: ReadonlyMap<Json, readonly Site[]> | undefined;
  return (call) => {
    byId ??= groupBy(resultsIn(tree), ({ block }) => block.tool_use_id);
    const site = byId
      .get(call.id)
      ?.find(({ node, block }) => !isPlaceholder(block) && follows(tree, node, call));
    // A marker from an earlier request could be one too many in this one.
    return site && withFields(site.block, { cache_control: undefined });
  };
}

function resultsIn(tree: Tree): Site[] {
  const sites: Site[] = [];
  for (const node of tree.nodes.keys())
    for (const block of blocksOf(messageAt(tree, node)))
      if (isBlock(block, 'tool_result')) sites.push({ node, block });
  return sites;
}

/** Whether the turn before a node made this very call. Some clients and mocks use an id again for another. */
function follows(tree: Tree, node: NodeId, { block: call }: Call): boolean {
  let id: NodeId | null = node;
  while (id !== null && roleOf(messageAt(tree, id)) !== 'assistant') id = rowAt(tree.nodes, id).parent;
  return blocksOf(id === null ? undefined : messageAt(tree, id)).some(
    (block) =>
      isBlock(block, 'tool_use') &&
      block.id === call.id &&
      block.name === call.name &&
      sameJson(block.input, call.input),
  );
}
