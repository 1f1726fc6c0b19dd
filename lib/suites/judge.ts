// Whether a conversation did what was expected of it. Pure, and shared by the page, the command and the lessons.
import { describeMismatch } from '@/lib/contract/phrases';
import { inputSchemaOf } from '@/lib/contract/schemas';
import { toolNameOf } from '@/lib/conversation/block-filter';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { exchangeAt } from '@/lib/conversation/tree';
import { dollarsBilled } from '@/lib/experiments/budget';
import { fragmentOf } from '@/lib/loop/next-step';
import { blocksOf, isBlock, isFailedResult } from '@/lib/protocol/blocks';
import {
  asObject,
  asString,
  isList,
  isObject,
  sameJson,
  stringifyJson,
  type Json,
} from '@/lib/protocol/json';
import type { Call, PairedMessage } from '@/lib/protocol/pairing';
import { validate } from '@/lib/protocol/schema';
import { billedUsageOf } from '@/lib/protocol/usage';
import { formatCount } from '@/lib/util/count';
import { cut } from '@/lib/util/cut';
import { assign, assignInOrder } from './assign';
import type { Expectations, ExpectedCall, Measure } from './file';

export type Status = 'passed' | 'failed' | 'error';

/** A block of the history: `messages[message].content[block]`. */
export interface Spot {
  readonly message: number;
  readonly block: number;
}

/** One expectation, and what became of it. */
interface Check {
  readonly key: keyof Expectations;
  /** In a few words: "find_order", "never issue_refund". */
  readonly expected: string;
  /** What stood against it: a call with its input, a text or a figure. */
  readonly found?: string;
  /** The call or text that it is about, where there is one. */
  readonly at?: Spot;
  /** A sentence. Absent where the expectation holds. */
  readonly failure?: string;
  /** Loopstep could not tell, so `failure` is not the model's. */
  readonly isUndecided?: boolean;
}

export interface Judgement {
  /** `error` where nothing failed but something could not be decided. */
  readonly status: Status;
  readonly checks: readonly Check[];
  readonly failures: readonly string[];
  /** Tokens and dollars are undefined where a response has no usage or no price. */
  readonly measures: Readonly<Record<Measure, number | undefined>>;
}

type Fault = Pick<Check, 'failure' | 'isUndecided'>;

/** Judges the current branch. The first `from` messages were given, and are not the model's doing. */
export function judge(conversation: Conversation, expect: Expectations, from = 0): Judgement {
  const entries = historyOf(conversation).pairing.entries.slice(from);
  const calls = entries.flatMap((entry) => entry.calls);
  const measures = measuresOf(conversation, entries, calls);
  const checks = [
    ...checkCalls(expect, calls),
    ...checkFirst(expect, calls),
    ...checkNever(expect, calls),
    ...(expect.valid_input === false ? [] : calls.flatMap((call) => checkInput(conversation, call))),
    ...checkAnswer(expect, entries),
    ...checkLimits(expect, measures),
  ];
  const unmet = checks.filter(({ failure }) => failure);
  const status = unmet.some((check) => !check.isUndecided) ? 'failed' : unmet.length > 0 ? 'error' : 'passed';
  return { status, checks, failures: unmet.flatMap(({ failure }) => failure ?? []), measures };
}

const LONGEST_QUOTE = 160;

const shown = (value: Json | undefined): string => cut(stringifyJson(value), LONGEST_QUOTE);

const inputOf = (call: Call): Json => call.block.input ?? {};
const nameOf = (call: Call): string => toolNameOf(call.block);
const written = (call: Call): string => `${nameOf(call)} ${shown(inputOf(call))}`;

/** A toolset's name stands for all its members. */
const isTo = (tool: string, call: Call): boolean =>
  [nameOf(call), call.block.toolset_name, call.block.server_name].includes(tool);

const about = (call: Call | undefined): Pick<Check, 'found' | 'at'> =>
  call ? { found: written(call), at: { message: call.owner.index, block: call.index } } : {};

const undecided = (what: string, why: string): Fault => ({
  failure: `${what} could not be checked, since ${why}.`,
  isUndecided: true,
});

/** How a call to the right tool falls short of an expected one, a sentence to an argument. */
function differences({ input, input_schema }: ExpectedCall, call: Call): Fault[] {
  const faults = input ? notWithin(input, inputOf(call), []).map((failure) => ({ failure })) : [];
  if (!input_schema) return faults;
  const { mismatches, whyUnchecked } = validate(input_schema, inputOf(call));
  if (!mismatches) return [...faults, undecided('Its input', whyUnchecked)];
  return [...faults, ...mismatches.map((mismatch) => ({ failure: describeMismatch(mismatch) }))];
}

/** An object may have more fields, at any depth. A list must have the same items, in order. */
export function notWithin(
  wanted: Json | undefined,
  found: Json | undefined,
  path: readonly string[],
): string[] {
  const areAlike = isList(wanted)
    ? isList(found) && found.length === wanted.length
    : isObject(wanted) && isObject(found);
  if (areAlike) {
    const members = new Map(Object.entries(found as object));
    return Object.entries(wanted as object).flatMap(([key, value]) =>
      notWithin(value as Json, members.get(key) as Json | undefined, [...path, key]),
    );
  }
  if (sameJson(wanted, found)) return [];
  const actual = found === undefined ? 'missing' : shown(found);
  return [`\`${path.join('.') || 'input'}\` is ${actual}, and should be ${shown(wanted)}.`];
}

function checkCalls({ calls: expected = [], in_order, only }: Expectations, calls: readonly Call[]): Check[] {
  const faults = expected.map((wanted) =>
    calls.map((call) => (isTo(wanted.tool, call) ? differences(wanted, call) : undefined)),
  );
  const fits = faults.map((row) => row.map((found) => found?.length === 0));
  const ordered = in_order ? assignInOrder(fits) : undefined;
  const matches = ordered ?? assign(fits);
  const spare = new Set([...calls.keys()].filter((index) => !matches.includes(index)));

  const checks = expected.map(({ tool, input }, row): Check => {
    const check = { key: 'calls', expected: input ? `${tool} ${shown(input)}` : tool } as const;
    const match = matches[row];
    if (match !== undefined) return { ...check, ...about(calls[match]) };
    const [nearest] = [...spare]
      .flatMap((index) => (faults[row]?.[index] ? [{ index, found: faults[row][index] }] : []))
      .sort((left, right) => left.found.length - right.found.length);
    if (!nearest) return { ...check, failure: `Missing call: ${check.expected}. ${whatWasCalled(calls)}` };
    spare.delete(nearest.index);
    return {
      ...check,
      ...about(calls[nearest.index]),
      failure: `Different input to ${tool}. ${nearest.found.map(({ failure }) => failure).join(' ')}`,
      isUndecided: nearest.found.every(({ isUndecided }) => isUndecided),
    };
  });

  const matched = matches.flatMap((index) => (index === undefined ? [] : (calls[index] ?? [])));
  if (in_order && matched.length === expected.length) checks.push(checkOrder(matched, calls));
  if (only) {
    const check = { key: 'only', expected: expected.length > 0 ? 'no other call' : 'no call' } as const;
    const extra = calls.filter((_, index) => spare.has(index));
    checks.push(
      ...extra.map((call) => ({ ...check, ...about(call), failure: `Extra call: ${written(call)}.` })),
    );
    if (extra.length === 0) checks.push(check);
  }
  return checks;
}

function whatWasCalled(calls: readonly Call[]): string {
  return calls.length > 0 ? `The calls were: ${calls.map(nameOf).join(', ')}.` : 'No tool was called.';
}

/** `matched` is in the order of the expectations. */
function checkOrder(matched: readonly Call[], calls: readonly Call[]): Check {
  const check = { key: 'in_order', expected: 'in this order' } as const;
  for (const [index, call] of matched.entries()) {
    const before = matched[index - 1];
    if (!before || calls.indexOf(before) < calls.indexOf(call)) continue;
    const failure = `Out of order: ${written(call)} came before ${written(before)}.`;
    return { ...check, ...about(call), failure };
  }
  return check;
}

function checkFirst({ first }: Expectations, [call]: readonly Call[]): Check[] {
  if (first === undefined) return [];
  const check = { key: 'first', expected: `first ${first}`, ...about(call) } as const;
  if (call && isTo(first, call)) return [check];
  const actual = call ? `it was to ${nameOf(call)}` : 'no tool was called';
  return [{ ...check, failure: `The first call should be to ${first}, but ${actual}.` }];
}

function checkNever({ never = [] }: Expectations, calls: readonly Call[]): Check[] {
  return never.map((tool) => {
    const call = calls.find((candidate) => isTo(tool, candidate));
    const failure = call && `Forbidden call: ${written(call)}.`;
    return { key: 'never', expected: `never ${tool}`, ...about(call), failure };
  });
}

/** Nobody wrote this expectation down, so it shows only where it fails. */
function checkInput(conversation: Conversation, call: Call): Check[] {
  const fault = call.side === 'client' && inputFault(conversation, call);
  return fault ? [{ key: 'valid_input', expected: 'valid input', ...about(call), ...fault }] : [];
}

function inputFault(conversation: Conversation, call: Call): Fault | undefined {
  const name = nameOf(call);
  const tool = toolFor(branchOf(conversation).setup, call.block);
  if (!tool) return { failure: `Call to ${name}, which is not defined.` };
  if (fragmentOf(conversation, call) !== undefined)
    return { failure: `Invalid input to ${name}. Its JSON is cut off or broken.` };
  const schema = inputSchemaOf(tool.definition);
  if (!schema) return undefined;
  const { mismatches, whyUnchecked } = validate(schema, inputOf(call));
  if (!mismatches) return undecided(`The input to ${name}`, whyUnchecked);
  if (mismatches.length === 0) return undefined;
  return { failure: `Invalid input to ${name}. ${mismatches.map(describeMismatch).join(' ')}` };
}

/** Citations split a text into blocks, so those that stand together are one text. */
function lastTextOf(entries: readonly PairedMessage[]): { text: string; at?: Spot } {
  const isText = (block: Json): boolean => isBlock(block, 'text');
  const turn = entries.findLast(
    ({ role, message }) => role === 'assistant' && blocksOf(message).some(isText),
  );
  if (!turn) return { text: '' };
  const blocks = blocksOf(turn.message).slice(0, blocksOf(turn.message).findLastIndex(isText) + 1);
  const start = blocks.findLastIndex((block) => !isText(block)) + 1;
  const texts = blocks.slice(start).map((block) => asString(asObject(block).text));
  return { text: texts.join(''), at: { message: turn.index, block: start } };
}

/** An answer may be far longer than a tool's input. */
const STEPS_PER_ANSWER = 5_000_000;

function checkAnswer({ answer }: Expectations, entries: readonly PairedMessage[]): Check[] {
  if (!answer) return [];
  const { text, at } = lastTextOf(entries);
  const check = (verb: string, operand: string, holds: boolean): Check => ({
    key: 'answer',
    expected: `answer to ${verb} ${operand}`,
    ...(at && { found: shown(text), at }),
    ...(!holds && {
      failure: `The answer should ${verb} ${operand}, but ${at ? `it is ${shown(text)}` : 'there is none'}.`,
    }),
  });
  const checks = [answer.contains ?? []]
    .flat()
    .map((part) => check('contain', shown(part), text.includes(part)));
  if (answer.matches === undefined) return checks;
  const { mismatches, whyUnchecked } = validate({ pattern: answer.matches }, text, STEPS_PER_ANSWER);
  const matching = check('match', `/${answer.matches}/`, mismatches?.length === 0);
  return [...checks, mismatches ? matching : { ...matching, ...undecided('The answer', whyUnchecked) }];
}

function measuresOf(
  conversation: Conversation,
  entries: readonly PairedMessage[],
  calls: readonly Call[],
): Judgement['measures'] {
  const { path, pairing } = historyOf(conversation);
  const model = asString(branchOf(conversation).setup.params.model);
  const turns = entries.filter(({ role }) => role === 'assistant');
  let [tokens, usd] = [0, 0];
  for (const { index } of turns) {
    const exchange = exchangeAt(conversation.tree, path[index]);
    const usage = billedUsageOf(exchange?.response);
    tokens += usage ? usage.input + usage.output : NaN;
    usd += (exchange && dollarsBilled(exchange, model)) ?? NaN;
  }
  const hasFailed = (call: Call): boolean =>
    pairing.resultsOf(call).some(({ block }) => isFailedResult(block));
  return {
    requests: turns.length,
    calls: calls.length,
    failed_calls: calls.filter(hasFailed).length,
    tokens: Number.isNaN(tokens) ? undefined : tokens,
    // Without the dust of adding decimals, so that a cost equal to its limit is within it.
    usd: Number.isNaN(usd) ? undefined : Number(usd.toFixed(10)),
  };
}

function checkLimits({ at_most = {} }: Expectations, measures: Judgement['measures']): Check[] {
  return Object.entries(at_most).map(([measure, most]): Check => {
    const amount = (value: number): string => (measure === 'usd' ? `$${value}` : formatCount(value));
    const noun = measure === 'usd' ? 'cost' : measure.replace('_', ' ');
    const check = { key: 'at_most', expected: `${noun} at most ${amount(most)}` } as const;
    const used = measures[measure as Measure];
    if (used === undefined)
      return {
        ...check,
        ...undecided(`The ${noun}`, 'a response has no usage, or its model no known price'),
      };
    const failure = used > most ? `The ${noun} came to ${amount(used)}, over ${amount(most)}.` : undefined;
    return { ...check, found: amount(used), failure };
  });
}
