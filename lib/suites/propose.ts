// From a conversation to the parts of a suite: its set-up, a case from a turn, and a variant from a branch.
import { mendForLive } from '@/lib/contract/live';
import { toolNameOf } from '@/lib/conversation/block-filter';
import { fork } from '@/lib/conversation/branches';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf, historyTo } from '@/lib/conversation/history';
import { sendersOf } from '@/lib/conversation/senders';
import {
  definitionsOf,
  enabledTools,
  toolFor,
  withDefaults,
  type Setup,
  type ToolEntry,
} from '@/lib/conversation/setup';
import { storyOf } from '@/lib/conversation/story';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { titleOf } from '@/lib/conversation/title';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import { isFailedResult } from '@/lib/protocol/blocks';
import { asObject, isList, isObject, sameJson, stringifyJson, withFields } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { isPrompt, type Call } from '@/lib/protocol/pairing';
import { labelOf } from '@/lib/protocol/tools';
import { draftedTools } from '@/lib/tools/mocks/from-trace';
import { groupBy, type Group } from '@/lib/util/group';
import type { Case, Expectations, Mock, Mocks, SuiteFile, Variant } from './file';
import { entriesOf, ONLY_VARIANT, type LoadedTools } from './suite';

/** A set-up in a suite's words. */
export interface WrittenSetup {
  readonly request: JsonObject;
  readonly betas?: readonly string[];
  readonly tools: readonly JsonObject[];
  readonly mocks?: Mocks;
}

/** The loop supplies these to each request, or the suite has other places for them. */
const NOT_IN_REQUEST = ['tools', 'messages', 'stream', 'container', 'resumption'];

const unlessEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

/** A transcript holds no definitions, so its tools open switched off, with nothing but their names. */
const isOnlyNamed = ({ enabled, definition }: ToolEntry): boolean =>
  !enabled && sameJson(definition, { name: labelOf(definition), input_schema: { type: 'object' } });

/** The current branch's set-up as the API would take it, with drafts of the tools that a trace calls and lacks. */
export function writtenSetupOf(conversation: Conversation): WrittenSetup {
  // On a branch with no history, which would take long to check and is not wanted.
  const mended = mendForLive(fork(conversation, 0)).conversation;
  const listed = withDefaults(branchOf(mended).setup);
  const own = { ...listed, tools: listed.tools.filter((tool) => !isOnlyNamed(tool)) };
  const drafts = draftedTools(own, historyOf(conversation).pairing);
  const setup: Setup = {
    ...own,
    tools: [...own.tools, ...drafts.map((tool) => ({ ...tool, source: undefined }))],
  };
  const mocks = enabledTools(setup).flatMap(({ definition, source }) =>
    source?.kind === 'rules' && source.rules.length > 0
      ? [[labelOf(definition), source.rules.map(({ id, ...rule }) => rule)] as const]
      : [],
  );
  return {
    request: withFields(setup.params, Object.fromEntries(NOT_IN_REQUEST.map((key) => [key, undefined]))),
    betas: unlessEmpty(setup.betas ?? []),
    tools: definitionsOf(setup).filter(isObject),
    mocks: unlessEmpty(Object.fromEntries(mocks)),
  };
}

/** The turn that a selection means: itself, the next one after a prompt, or else the last before it. */
export function turnNear(conversation: Conversation, selected?: number): number | undefined {
  const { entries } = historyOf(conversation).pairing;
  const from =
    selected ?? entries.findLast((entry) => isPrompt(entry) && entries[entry.index + 1])?.index ?? 0;
  const turns = entries.filter(({ role, index }) => role === 'assistant' && index > 0);
  return (turns.find(({ index }) => index >= from) ?? turns.at(-1))?.turnStart;
}

/** A case that starts just before this turn, and expects what happened from there until the user next spoke. */
export function caseFromTurn(conversation: Conversation, turn: number): Case {
  const { pairing } = historyOf(conversation);
  const end = pairing.entries.find((entry) => entry.index > turn && isPrompt(entry))?.index;
  const entries = pairing.entries.slice(turn, end);
  const calls = entries.flatMap((entry) => entry.calls);
  const given = sentBefore(conversation, turn);
  const { role, content } = asObject(given.at(-1));
  const prompt = role === 'user' && typeof content === 'string' ? content : undefined;
  const requests = entries.filter((entry) => entry.role === 'assistant').length;
  const { script } = conversation.simulation ?? {};
  return {
    name: titleOf(pairing.entries.slice(0, turn).findLast(isPrompt)?.message ?? {}) || `messages.${turn}`,
    messages: unlessEmpty(prompt === undefined ? given : given.slice(0, -1)),
    prompt,
    max_requests: requests >= DEFAULT_REQUEST_LIMIT ? 2 * requests : undefined,
    expect: expectationsFrom(conversation, turn, end),
    mocks: unlessEmpty(mocksFrom(calls, conversation)),
    script: script && script.prompt === prompt ? script.moves : undefined,
  };
}

/** The history that a turn answered, which the client may have trimmed since. */
function sentBefore(conversation: Conversation, turn: number): readonly Json[] {
  const { tree } = conversation;
  const { path, messages } = historyOf(conversation);
  const id = tree.nodes[path[turn] ?? -1]?.exchange ?? -1;
  const sender = sendersOf(conversation).branchOf[id] ?? -1;
  const exchange = storyOf(conversation).chapters.includes(sender) ? tree.exchanges[id] : undefined;
  return exchange ? historyTo(tree, exchange.parent).messages : messages.slice(0, turn);
}

/** Expects the calls between two messages. One that failed was a false step, unless all did. */
export function expectationsFrom(conversation: Conversation, from: number, to?: number): Expectations {
  const { pairing } = historyOf(conversation);
  const all = pairing.entries.slice(from, to).flatMap((entry) => entry.calls);
  if (all.length === 0) return { calls: [], only: true };
  const sound = all.filter((call) => !pairing.resultsOf(call).some(({ block }) => isFailedResult(block)));
  // The first MCP connector had no definitions, and a suite can expect only what it defines.
  const canBeNamed = ({ block }: Call): boolean =>
    !block.server_name || toolFor(branchOf(conversation).setup, block) !== undefined;
  const calls = (sound.length > 0 ? sound : all).filter(canBeNamed).map((call) => ({
    tool: toolNameOf(call.block),
    // A server tool takes a query or code, which is prose however short.
    input: call.side === 'client' ? unlessEmpty(steadyInputOf(call)) : undefined,
  }));
  return { calls };
}

const MOST_STEADY_WORDS = 3;
const MOST_STEADY_CHARACTERS = 120;

/** Prose is worded anew by every run, so an expectation or a mock that held it would never match. */
function isSteady(value: Json | undefined): boolean {
  if (typeof value === 'string')
    return value.length <= MOST_STEADY_CHARACTERS && value.split(/\s+/).length <= MOST_STEADY_WORDS;
  return isList(value) || isObject(value) ? Object.values(value).every(isSteady) : true;
}

const steadyInputOf = ({ block }: Call): JsonObject =>
  Object.fromEntries(Object.entries(asObject(block.input)).filter(([, value]) => isSteady(value)));

/** A call's result as it first came, since a later history may hold only what was left of it after trimming. */
function resultFinder(conversation: Conversation): (call: Call) => JsonObject {
  const [first = conversation.current] = storyOf(conversation).chapters;
  const told = storyHistoryOf({ ...conversation, current: first }).pairing;
  const { pairing } = historyOf(conversation);
  return (call) => {
    const [original, namesake] = told.callsWithId(call.id);
    const results = original && !namesake ? told.resultsOf(original) : [];
    return (results.at(-1) ?? pairing.resultsOf(call).at(-1))?.block ?? {};
  };
}

export function mocksFrom(calls: readonly Call[], conversation: Conversation): Mocks {
  const { pairing } = historyOf(conversation);
  const { setup } = branchOf(conversation);
  const resultOf = resultFinder(conversation);
  const answered = calls.filter((call) => call.side === 'client' && pairing.resultsOf(call).length > 0);
  const byTool = groupBy(answered, ({ block, name }) => labelOf(toolFor(setup, block)?.definition) || name);
  const mocks = Array.from(byTool, ([tool, own]) => {
    const alike = [...groupBy(own, (call) => stringifyJson([call.name, steadyInputOf(call)])).values()];
    // A mock for `{a}` also matches `{a, b}`, so the fuller one goes first.
    const size = ([call]: Group<Call>): number => Object.keys(steadyInputOf(call)).length;
    return [tool, alike.sort((a, b) => size(b) - size(a)).map((group) => mockOf(group, resultOf))] as const;
  });
  return Object.fromEntries(mocks);
}

function mockOf(calls: Group<Call>, resultOf: (call: Call) => JsonObject): Mock {
  const [call] = calls;
  const when = steadyInputOf(call);
  const member = call.block.toolset_name ? call.name : undefined;
  const outputs = calls.map((each) => {
    const block = resultOf(each);
    return { content: block.content ?? '', isError: isFailedResult(block) || undefined };
  });
  const [first] = outputs;
  if (!member && typeof first?.content === 'string' && outputs.every((output) => sameJson(output, first)))
    return { when: unlessEmpty(when), result: first.content, is_error: first.isError };
  return {
    member,
    when: Object.entries(when).map(([path, value]) => ({ path, test: 'is', value })),
    replies: outputs.map((output) => ({ kind: 'fixed', output })),
  };
}

/** The fields that turn one mapping into another, with `null` for those that go. */
function changesBetween(before: JsonObject, after: JsonObject): JsonObject {
  const keys = Object.keys({ ...before, ...after }).filter((key) => !sameJson(before[key], after[key]));
  return Object.fromEntries(keys.map((key) => [key, after[key] ?? null]));
}

const byName = (tools: readonly Json[]): JsonObject =>
  Object.fromEntries(tools.map((tool) => [labelOf(tool), tool]));

/** Only what the set-up has that the suite's own does not. */
export function variantFrom(setup: WrittenSetup, file: SuiteFile, loaded: LoadedTools): Variant {
  const tools = byName(entriesOf(file.tools, loaded).map(({ definition }) => definition));
  const toolChanges = Object.entries(changesBetween(tools, byName(setup.tools))).map(
    ([name, tool]) => [name, isObject(tool) ? changesBetween(asObject(tools[name]), tool) : null] as const,
  );
  const { params } = withDefaults({ params: file.request ?? {}, tools: [] });
  const mocks = Object.entries(setup.mocks ?? {}).filter(([name]) => !file.mocks?.[name]);
  return {
    request: unlessEmpty(changesBetween(params, setup.request)),
    betas: sameJson(setup.betas ?? [], file.betas ?? []) ? undefined : (setup.betas ?? []),
    tools: unlessEmpty(Object.fromEntries(toolChanges)),
    mocks: unlessEmpty(Object.fromEntries(mocks.filter(([name]) => !tools[name]))),
  };
}

/** The suite as it stood becomes the baseline. */
export function withVariant(file: SuiteFile, name: string, variant: Variant): SuiteFile {
  const variants = unlessEmpty(file.variants ?? {}) ?? { [ONLY_VARIANT]: {} };
  if (Object.hasOwn(variants, name)) throw new Error(`There is a variant named "${name}" already.`);
  return { ...file, variants: { ...variants, [name]: variant } };
}
