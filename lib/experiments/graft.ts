import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { renumbered } from '@/lib/conversation/renumber';
import { appendPage, type Tree } from '@/lib/conversation/tree';
import { sameJson } from '@/lib/protocol/json';

/**
 * Makes a branch of `offshoot`, a copy of the conversation that grew by itself from the tree `base`. The
 * conversation may have grown since too, so the copy's own rows get new ids.
 */
export function graft(
  conversation: Conversation,
  base: Tree,
  offshoot: Conversation,
  name: string,
): Conversation {
  const { tree, branches } = conversation;
  if (!base.nodes.every((node, id) => sameJson(node, tree.nodes[id])))
    throw new Error('This conversation no longer holds the history that the run began from.');
  const moved = (table: keyof Tree, id: number): number =>
    id < base[table].length ? id : id - base[table].length + tree[table].length;
  const grown = offshoot.tree;
  const page: Tree = {
    messages: grown.messages.slice(base.messages.length),
    setups: grown.setups.slice(base.setups.length),
    nodes: grown.nodes.slice(base.nodes.length),
    exchanges: grown.exchanges.slice(base.exchanges.length),
  };
  const branch = branchOf(offshoot);
  return {
    ...conversation,
    tree: appendPage(tree, renumbered(page, moved)),
    branches: [
      ...branches,
      { ...branch, name, head: branch.head === null ? null : moved('nodes', branch.head) },
    ],
  };
}
