import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { pairings } from '@/lib/conversation/history';
import { definitionsOf } from '@/lib/conversation/setup';
import { messageAt, pathTo, type NodeId } from '@/lib/conversation/tree';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import type { Json } from '@/lib/protocol/json';
import { notesOnRequest, notesOnRound, notesOnTool } from './check';
import { outcomesOf } from './outcomes';
import { describeRequest } from './request';
import { roundsOf } from './rounds';

const pathOf = (conversation: Conversation): NodeId[] =>
  pathTo(conversation.tree, branchOf(conversation).head);

/**
 * Does the part of `checkBranch` that is kept with each tool and round, and yields after each, so that the check itself is
 * short. What the branch shares with that of `earlier` is taken to be done.
 */
export function* checkAhead(conversation: Conversation, earlier?: Conversation): Generator<undefined> {
  const { setup } = branchOf(conversation);
  for (const [index, definition] of definitionsOf(setup).entries()) {
    notesOnTool(definition, index);
    yield;
  }
  const { tree } = conversation;
  const path = pathOf(conversation);
  const messages = path.map((id) => messageAt(tree, id));
  let done = earlier ? commonPrefixLength(path, pathOf(earlier)) : 0;
  for (const pairing of pairings(messages, done)) {
    const all = roundsOf(pairing);
    const lastDone = all.findLastIndex(({ turn: [first] }) => first && first.index < done);
    const rounds = all.slice(Math.max(lastDone, 0));
    for (const round of rounds) {
      notesOnRound(round);
      outcomesOf(round, tree, path);
      yield;
    }
    // Rules about the whole request also keep what they learn of each round, such as whether its inputs are valid.
    notesOnRequest({ ...describeRequest(setup, [], 'record'), pairing, rounds });
    yield;
    done = pairing.entries.length;
  }
}

/** The same for `checkRequest`, of a history that is on no branch yet and was made from one that is checked. */
export function* checkHistoryAhead(
  messages: readonly Json[],
  checked: readonly Json[],
): Generator<undefined> {
  for (const pairing of pairings(messages, commonPrefixLength(messages, checked))) {
    roundsOf(pairing).forEach(notesOnRound);
    yield;
  }
}
