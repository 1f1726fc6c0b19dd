import { branchOf, type Conversation } from '@/lib/conversation/conversation';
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
  const moved = <Id extends number | null | undefined>(table: keyof Tree, id: Id): Id =>
    id == null || id < base[table].length ? id : ((id - base[table].length + tree[table].length) as Id);
  const grown = offshoot.tree;
  const page: Tree = {
    messages: grown.messages.slice(base.messages.length),
    setups: grown.setups.slice(base.setups.length),
    nodes: grown.nodes.slice(base.nodes.length).map((node) => ({
      ...node,
      parent: moved('nodes', node.parent),
      message: moved('messages', node.message),
      exchange: moved('exchanges', node.exchange),
    })),
    exchanges: grown.exchanges.slice(base.exchanges.length).map((exchange) => ({
      ...exchange,
      parent: moved('nodes', exchange.parent),
      setup: moved('setups', exchange.setup),
      previous: moved('exchanges', exchange.previous),
      reply: moved('nodes', exchange.reply),
    })),
  };
  const branch = branchOf(offshoot);
  return {
    ...conversation,
    tree: appendPage(tree, page),
    branches: [...branches, { ...branch, name, head: moved('nodes', branch.head) }],
  };
}
