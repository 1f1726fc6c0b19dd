import { newId } from '@/lib/conversation/id';
import type { MockReply, MockRule } from '@/lib/conversation/result-source';
import { newTool, toolFor, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import type { StateChanges } from '@/lib/conversation/tree';
import { isFailedResult } from '@/lib/protocol/blocks';
import { asString, isObject, sameJson, stringifyJson, type Json } from '@/lib/protocol/json';
import type { Call, Pairing, Result } from '@/lib/protocol/pairing';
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

/** Turns recorded results into rules, one for each input, and drafts the definitions that are missing. */
export function mocksFromTrace(
  setup: Setup,
  pairing: Pairing,
  earlierEdits: TraceMocks['edits'] = {},
): TraceMocks {
  const calls = pairing.entries
    .flatMap((entry) => entry.calls)
    .filter((call) => call.side === 'client' && call.name);
  const callsByName = [...groupBy(calls, (call) => asString(call.block.toolset_name) || call.name).values()];
  const drafts = callsByName.filter(([{ block }]) => !toolFor(setup, block)).map(draftTool);
  const complete = { ...setup, tools: [...setup.tools, ...drafts] };
  const callsByTool = new Map(callsByName.map((group) => [toolFor(complete, group[0].block), group]));

  let count = 0;
  const edits = { ...earlierEdits };
  const tools = complete.tools.map((tool) => {
    // The loop answers `wait` itself, by asking the running calls for their results.
    if (familyOf(tool.definition) === 'wait') return tool;
    const recorded = recordedRules(callsByTool.get(tool) ?? [], pairing);
    if (recorded.length === 0) return tool;
    count += recorded.length;
    for (const { rule, results } of recorded.filter(({ rule }) => isSequence(rule))) {
      for (const [index, { owner }] of results.slice(0, rule.replies.length).entries())
        edits[owner.index + 1] = { ...edits[owner.index + 1], [positionKey(tool, rule)]: index + 1 };
    }
    const made = recorded.map(({ rule }) => rule);
    const replaced = new Set(made.map(subjectOf));
    const kept = rulesOf(tool).filter((rule) => !replaced.has(subjectOf(rule)));
    return { ...tool, source: withRules(tool, [...made, ...kept]) };
  });
  return { setup: { ...setup, tools }, rules: count, drafted: drafts.length, edits };
}

const subjectOf = ({ member, when = [] }: Pick<MockRule, 'member' | 'when'>): string =>
  stringifyJson([member, when.toSorted((left, right) => left.path.localeCompare(right.path))]);

function recordedRules(calls: readonly Call[], pairing: Pairing): RecordedRule[] {
  const answered = calls.map((call) => ({
    ...(typeof call.block.toolset_name === 'string' && { member: call.name }),
    when: conditionsFor(call.block.input ?? {}),
    results: pairing.resultsOf(call),
  }));
  const groups = groupBy(
    answered.filter(({ results }) => results.length > 0),
    subjectOf,
  );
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
