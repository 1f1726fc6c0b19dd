import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { newId } from '@/lib/conversation/id';
import type { MockReply, MockRule } from '@/lib/conversation/result-source';
import { runOf } from '@/lib/conversation/run';
import { newTool, toolFor, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import { storyOf } from '@/lib/conversation/story';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { messageAt, type StateChanges } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import { asString, isObject, sameJson, stringifyJson, type Json } from '@/lib/protocol/json';
import { Pairing, type Call, type Result } from '@/lib/protocol/pairing';
import { BUILT_IN_TOOLS, familyOf, toolsetNameOf } from '@/lib/protocol/tools';
import { groupBy, type Group } from '@/lib/util/group';
import { inferSchema } from '@/lib/authoring/infer-schema';
import { isSequence, positionKey, rulesOf, withRules, type IdentifiedRule } from './rules';
import { conditionsFor } from './save';

export interface TraceMocks {
  readonly setup: Setup;
  readonly rules: number;
  /** How many tools the trace calls without defining. */
  readonly drafted: number;
  /** A branch's `edits` that move each sequence on at its recorded results, so that a fork goes on from there. */
  readonly edits: Readonly<Record<number, StateChanges>>;
}

interface RecordedRule {
  readonly rule: IdentifiedRule;
  readonly results: readonly Result[];
}

interface Answered extends Pick<MockRule, 'member'> {
  readonly when: NonNullable<MockRule['when']>;
  readonly results: readonly Result[];
}

interface Surroundings {
  readonly edits?: TraceMocks['edits'];
  /** More histories, which give rules for the inputs that the first lacks. */
  readonly others?: readonly Pairing[];
  /** How many of the branch's messages lie up to a result. Undefined where the branch ends before it. */
  readonly lengthAt?: (result: Result) => number | undefined;
}

/** Mocks for the current branch from its whole run: what was trimmed away, and what sub-agents were told. */
export function mocksFromRun(conversation: Conversation): TraceMocks {
  const { setup, edits } = branchOf(conversation);
  const stories = new Set(runOf(conversation).requests.map(({ branch }) => storyOf(conversation, branch)));
  stories.delete(storyOf(conversation));
  const others = Array.from(stories, ({ end }) => asFirstSent({ ...conversation, current: end }));
  const pairing = asFirstSent(conversation);
  const { indexOf } = storyHistoryOf(conversation);
  const places = historyOf(conversation).messages.map((_, message) => indexOf(message));
  const lengths = new Map<Result['owner'], number>();
  let length = 0;
  for (const entry of pairing.entries) {
    if (length === places.length) break;
    if (places[length] === entry.index) length++;
    lengths.set(entry, length);
  }
  return mocksFromTrace(setup, pairing, { edits, others, lengthAt: ({ owner }) => lengths.get(owner) });
}

/** The current story, with its results as they were before the client cleared or shortened them. */
function asFirstSent(conversation: Conversation): Pairing {
  const { path, nodesAt } = storyHistoryOf(conversation);
  return new Pairing(path.map((node, index) => messageAt(conversation.tree, nodesAt(index).at(-1) ?? node)));
}

/** Turns recorded results into rules, one for each input, and drafts the definitions that are missing. */
export function mocksFromTrace(
  setup: Setup,
  pairing: Pairing,
  { edits: earlierEdits, others = [], lengthAt = ({ owner }) => owner.index + 1 }: Surroundings = {},
): TraceMocks {
  const drafts = draftedTools(setup, pairing);
  const complete = { ...setup, tools: [...setup.tools, ...drafts] };
  const histories = [pairing, ...others].map((history) => ({
    history,
    callsByTool: new Map(groupsOfCalls(history).map((group) => [toolFor(complete, group[0].block), group])),
  }));

  let count = 0;
  const edits = { ...earlierEdits };
  const tools = complete.tools.map((tool) => {
    // The loop answers `wait` itself, by asking the running calls for their results.
    if (familyOf(tool.definition) === 'wait') return tool;
    const recorded = recordedRules(
      histories.map(({ history, callsByTool }) => answeredIn(history, callsByTool.get(tool) ?? [])),
    );
    if (recorded.length === 0) return tool;
    count += recorded.length;
    for (const { rule, results } of recorded.filter(({ rule }) => isSequence(rule))) {
      for (const [index, result] of results.slice(0, rule.replies.length).entries()) {
        const length = lengthAt(result);
        if (length !== undefined) edits[length] = { ...edits[length], [positionKey(tool, rule)]: index + 1 };
      }
    }
    const made = recorded.map(({ rule }) => rule);
    const replaced = new Set(made.map(subjectOf));
    const kept = rulesOf(tool).filter((rule) => !replaced.has(subjectOf(rule)));
    return { ...tool, source: withRules(tool, [...made, ...kept]) };
  });
  return { setup: { ...setup, tools }, rules: count, drafted: drafts.length, edits };
}

/** A definition for each tool that is called and that the set-up lacks. */
export const draftedTools = (setup: Setup, pairing: Pairing): ToolEntry[] =>
  groupsOfCalls(pairing)
    .filter(([{ block }]) => !toolFor(setup, block))
    .map(draftTool);

const subjectOf = ({ member, when = [] }: Pick<MockRule, 'member' | 'when'>): string =>
  stringifyJson([member, when.toSorted((left, right) => left.path.localeCompare(right.path))]);

function groupsOfCalls({ entries }: Pairing): Group<Call>[] {
  const calls = entries.flatMap((entry) => entry.calls).filter((call) => call.side === 'client' && call.name);
  return [...groupBy(calls, (call) => asString(call.block.toolset_name) || call.name).values()];
}

const answeredIn = (pairing: Pairing, calls: readonly Call[]): Answered[] =>
  calls
    .map((call) => ({
      ...(typeof call.block.toolset_name === 'string' && { member: call.name }),
      when: conditionsFor(call.block.input ?? {}),
      results: pairing.resultsOf(call),
    }))
    .filter(({ results }) => results.length > 0);

/** An input's replies come from the first of these histories that has it. */
function recordedRules(histories: readonly (readonly Answered[])[]): RecordedRule[] {
  const groups = new Map<string, Group<Answered>>();
  for (const answered of histories)
    for (const [subject, group] of groupBy(answered, subjectOf))
      if (!groups.has(subject)) groups.set(subject, group);
  const rules = [...groups.values()].map((group) => {
    const results = group.flatMap((call) => call.results);
    const replies = results.map(replyOf);
    const [{ member, when }] = group;
    // The last reply repeats by itself.
    while (replies.length > 1 && sameJson(replies.at(-1), replies.at(-2))) replies.pop();
    return { rule: { ...(member && { member }), when, id: newId(), replies }, results };
  });
  // A rule for `{a}` also matches `{a, b}`, so the fuller one goes first.
  return rules.sort((left, right) => right.rule.when.length - left.rule.when.length);
}

function replyOf({ block }: Result): MockReply {
  const output = {
    content: block.content,
    ...(isFailedResult(block) && { isError: true }),
    ...(block.status === 'running' && { running: true }),
  };
  return { kind: 'fixed', output };
}

function draftTool(calls: Group<Call>): ToolEntry {
  const [{ name, block }] = calls;
  const type = Object.keys(BUILT_IN_TOOLS).find(
    (type) => block.toolset_name && toolsetNameOf({ type }) === block.toolset_name,
  );
  if (type) return newTool({ type });
  const inputs: Json[] = calls.map((call) => call.block.input).filter(isObject);
  return newTool({ name, description: '', input_schema: { type: 'object', ...inferSchema(inputs) } });
}
