// Repeat is a suite of one case with nothing expected. Its runs start from branches, so they keep what no file
// holds: the mocks' state and the sandbox's files at that point.
import { mendForLive } from '@/lib/contract/live';
import { fork } from '@/lib/conversation/branches';
import { branchOf, withSetup, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { titleOf } from '@/lib/conversation/title';
import { rowAt } from '@/lib/conversation/tree';
import { nextSetup } from '@/lib/loop/next-request';
import { nextStep } from '@/lib/loop/next-step';
import { asString } from '@/lib/protocol/json';
import type { Suite } from './suite';

export interface RepeatPlan {
  /** Each run starts after this many messages of its branch. */
  readonly length: number;
  readonly branches: readonly BranchId[];
  /** With none, each branch keeps its own model. */
  readonly models: readonly string[];
  /** For each pair of a branch and a model. */
  readonly runs: number;
  readonly maxRequests: number;
}

/** Where to start: at the selected message, or just before it if it is a response. With none, at the last prompt. */
export function suggestedLength(conversation: Conversation, selected?: number): number {
  const { entries } = historyOf(conversation).pairing;
  const start = entries.findLast(
    ({ index, role, results }) =>
      role !== 'assistant' && (selected === undefined ? results.length === 0 : index <= selected),
  );
  return start ? start.index + 1 : entries.length;
}

/** A variant for each pair of a branch and a model. Throws where one has nothing to send from that point. */
export function repeatSuite(conversation: Conversation, plan: RepeatPlan, isLive = false): Suite {
  const { length, branches, models, runs, maxRequests } = plan;
  if (!Number.isInteger(length) || length < 1) throw new Error('Start after a message, from 0 on.');
  if (branches.length === 0) throw new Error('Choose at least one branch.');
  const variants = branches.flatMap((current) => {
    const source = { ...conversation, current, inFlight: undefined };
    const own = branchOf(source).name;
    const isShared = branches.some(
      (other) => other !== current && conversation.branches[other]?.name === own,
    );
    const name = isShared ? `${own} (${current + 1})` : own;
    if (historyOf(source).path.length < length)
      throw new Error(
        `${name} has no message ${length - 1}. Start after an earlier one, or leave that branch out.`,
      );
    const forked = fork(source, length);
    if (nextStep(forked).kind === 'ask-user')
      throw new Error(`In ${name} the loop waits for a user message at this point. Start after one.`);
    return (models.length > 0 ? models : [asString(nextSetup(forked).params.model)]).map((model) => {
      const start = withSetup(forked, (setup) => ({ ...setup, params: { ...setup.params, model } }));
      // The model is the plan's own choice, and stays as it is spelt there.
      const mended = isLive ? mendForLive(start, ({ path }) => path[0] !== 'model').conversation : start;
      return { name: `${name} · ${model}`, start: mended };
    });
  });
  const last = historyOf(rowAt(variants, 0).start).messages.at(-1) ?? {};
  return {
    cases: [{ name: titleOf(last) || `After messages.${length - 1}` }],
    variants: variants.map(({ name }) => ({ name })),
    runs,
    trialOf: ({ variant }) => ({ start: rowAt(variants, variant).start, expect: {}, maxRequests }),
  };
}
