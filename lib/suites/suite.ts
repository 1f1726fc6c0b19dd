// From a suite as it is written to the conversations that its runs start from.
import { appendMessage } from '@/lib/conversation/append';
import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import type { InputCondition, MockRule } from '@/lib/conversation/result-source';
import { setupOfBody, withDefaults, type ToolEntry } from '@/lib/conversation/setup';
import { DEFAULT_REQUEST_LIMIT } from '@/lib/loop/host';
import { blocksOf, partOf, roleOf, textOf } from '@/lib/protocol/blocks';
import { asObject, isList, isObject, keysOf, textOrJson, withFields } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { labelOf } from '@/lib/protocol/tools';
import { answeredBy } from '@/lib/tools/remote/offered';
import type { Case, Expectations, Mock, SuiteFile, ToolChanges, Tools, Variant } from './file';

/** What can be run. A file gives one, and so can anything else that has conversations to start from. */
export interface Suite {
  readonly cases: readonly Named[];
  /** At least one. The first is the baseline. */
  readonly variants: readonly Named[];
  readonly runs: number;
  /** Made when it is asked for, so that a large suite holds no conversations. */
  trialOf(cell: Cell): Trial;
}

export interface Named {
  readonly name: string;
  /** The share of its runs that must pass. For a variant, by default all. */
  readonly threshold?: number;
}

/** Indices into a suite's `cases` and `variants`. */
export interface Cell {
  readonly case: number;
  readonly variant: number;
}

/** One case under one variant. */
interface Trial {
  readonly start: Conversation;
  readonly expect: Expectations;
  readonly maxRequests: number;
}

/** By the path that the suite gives, the tools of each JSON file or module. */
export type LoadedTools = ReadonlyMap<string, readonly ToolEntry[]>;

export const ONLY_VARIANT = 'default';
const LONGEST_DERIVED_NAME = 60;

export function variantsOf({ variants }: SuiteFile): [name: string, Variant][] {
  const names = keysOf(asObject(variants));
  return names.length > 0 ? names.map((name) => [name, variants?.[name] ?? {}]) : [[ONLY_VARIANT, {}]];
}

export function suiteOf(
  file: SuiteFile,
  loaded: LoadedTools = new Map(),
  fromMcp: readonly ToolEntry[] = [],
): Suite {
  const variants = variantsOf(file);
  const distinct = numberingRepeats();
  const cases = file.cases.map((each, index) => ({
    name: distinct(nameOf(each, index)),
    threshold: each.threshold,
  }));
  return {
    cases,
    variants: variants.map(([name, { threshold = file.threshold }]) => ({ name, threshold })),
    runs: file.runs ?? 1,
    trialOf(cell) {
      const [testCase, [, variant] = []] = [file.cases[cell.case], variants[cell.variant]];
      if (!testCase || !variant) throw new RangeError('The suite has no such case or variant.');
      const tools = toolsOf(file, testCase, variant, loaded, fromMcp);
      return {
        start: startOf(cases[cell.case]?.name ?? '', file, testCase, variant, [...tools.values()]),
        expect: withToolNames(testCase.expect ?? {}, tools),
        maxRequests: testCase.max_requests ?? file.max_requests ?? DEFAULT_REQUEST_LIMIT,
      };
    },
  };
}

/** The part of a suite with these names. Its cases and variants are the same objects. */
export function narrowed(
  suite: Suite,
  hasCase: (name: string) => boolean,
  hasVariant: (name: string) => boolean,
): Suite {
  const cases = suite.cases.flatMap(({ name }, index) => (hasCase(name) ? index : []));
  const variants = suite.variants.flatMap(({ name }, index) => (hasVariant(name) ? index : []));
  return {
    cases: suite.cases.filter(({ name }) => hasCase(name)),
    variants: suite.variants.filter(({ name }) => hasVariant(name)),
    runs: suite.runs,
    trialOf: (cell) => suite.trialOf({ case: cases[cell.case] ?? -1, variant: variants[cell.variant] ?? -1 }),
  };
}

/** Reports and recordings know a case by its name, so the second of a name becomes "name (2)". */
function numberingRepeats(): (name: string) => string {
  const counts = new Map<string, number>();
  return function distinct(name): string {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : distinct(`${name} (${count})`);
  };
}

function nameOf(testCase: Case, index: number): string {
  if (testCase.name) return testCase.name;
  const prompt = promptOf(testCase)
    .trim()
    .replace(/\s+/g, ' ')
    .slice(0, 2 * LONGEST_DERIVED_NAME);
  const start = Array.from(prompt).slice(0, LONGEST_DERIVED_NAME).join('');
  return start === prompt ? prompt || `Case ${index + 1}` : `${start}…`;
}

export function promptOf({ prompt, messages = [] }: Case): string {
  const isPrompt = (message: Json): boolean =>
    roleOf(message) === 'user' && blocksOf(message).every((block) => partOf(block) === 'content');
  return prompt ?? textOf(asObject(messages.findLast(isPrompt)).content);
}

function startOf(
  title: string,
  file: SuiteFile,
  testCase: Case,
  variant: Variant,
  tools: readonly ToolEntry[],
): Conversation {
  const { messages = [], prompt, script } = testCase;
  const params = replaced(replaced(file.request ?? {}, testCase.request), variant.request);
  const setup = withDefaults({ ...setupOfBody(params, { betas: variant.betas ?? file.betas }), tools });
  const simulation = script && { script: { prompt: promptOf(testCase), moves: script } };
  return [...messages, ...(prompt === undefined ? [] : [{ role: 'user', content: prompt }])].reduce(
    (conversation: Conversation, message) => appendMessage(conversation, message),
    { ...newConversation(title, { setup }), simulation },
  );
}

/** Each field replaces the one of its name, and `null` takes it away. */
export function replaced(original: JsonObject, changes: JsonObject = {}): JsonObject {
  const fields = Object.entries(changes).map(([key, value]) => [key, value ?? undefined] as const);
  return withFields(original, Object.fromEntries(fields));
}

/** As JSON Merge Patch does it. */
function merged(original: Json | undefined, patch: JsonObject): JsonObject {
  const fields = Object.entries(patch).map(
    ([key, value]) => [key, isObject(value) ? merged(asObject(original)[key], value) : value] as const,
  );
  return replaced(asObject(original), Object.fromEntries(fields));
}

export const toolChangesOf = ({ tools }: Variant): ToolChanges =>
  isObject(tools) ? (tools as ToolChanges) : {};

const hasWholeSchema = (change: JsonObject): boolean => asObject(change.input_schema).type !== undefined;

/** Whether a variant's entry for a tool could stand as a definition by itself. */
export const isWholeTool = (change: JsonObject): boolean => change.type != null || hasWholeSchema(change);

export function entriesOf(tools: Tools | undefined, loaded: LoadedTools): readonly ToolEntry[] {
  if (typeof tools !== 'string') return setupOfBody({ tools }).tools;
  const entries = loaded.get(tools);
  if (!entries) throw new Error(`The tools of ${tools} have not been loaded.`);
  return entries;
}

/** By the name that the file knows each by, which a variant may change for the model. */
function toolsOf(
  file: SuiteFile,
  testCase: Case,
  variant: Variant,
  loaded: LoadedTools,
  fromMcp: readonly ToolEntry[],
): Map<string, ToolEntry> {
  const own = isObject(variant.tools) ? undefined : (variant.tools as Tools | undefined);
  const entries = answeredBy(entriesOf(testCase.tools ?? own ?? file.tools, loaded), fromMcp);
  const tools = new Map(entries.map((tool) => [labelOf(tool.definition), tool]));

  for (const [name, change] of Object.entries(toolChangesOf(variant))) {
    const tool = tools.get(name);
    if (!change) tools.delete(name);
    else if (tool) tools.set(name, { ...tool, definition: changed(asObject(tool.definition), change) });
    else if (isWholeTool(change)) {
      const definition = labelOf(change) === name ? change : { name, ...change };
      tools.set(name, { key: `added-${name}`, definition, enabled: true });
    }
  }
  for (const [name, mocks] of Object.entries({ ...file.mocks, ...variant.mocks, ...testCase.mocks })) {
    const tool = tools.get(name);
    if (tool) tools.set(name, { ...tool, source: { kind: 'rules', rules: [mocks].flat().map(ruleOf) } });
  }
  return tools;
}

/** A schema without a `type` is none that the API takes, so it can only be meant as a change to the one there is. */
function changed(definition: JsonObject, change: JsonObject): JsonObject {
  const { input_schema: schema } = change;
  if (!isObject(schema) || hasWholeSchema(change)) return replaced(definition, change);
  return replaced(definition, { ...change, input_schema: merged(definition.input_schema, schema) });
}

function ruleOf(mock: Mock): MockRule {
  if ('replies' in mock) return mock;
  const { when = {}, result, is_error: isError } = mock;
  return {
    when: isList(when) ? (when as readonly InputCondition[]) : conditionsOf(when as JsonObject),
    replies: [{ kind: 'fixed', output: { content: textOrJson(result), ...(isError && { isError }) } }],
  };
}

/** As with an expected `input`, an object need only be part of the call's. */
function conditionsOf(subset: JsonObject, within = ''): InputCondition[] {
  return Object.entries(subset).flatMap(([key, value]) =>
    isObject(value) && Object.keys(value).length > 0
      ? conditionsOf(value, `${within}${key}.`)
      : [{ path: within + key, test: 'is', value }],
  );
}

/** Expectations follow a tool that the variant has renamed. */
function withToolNames(expect: Expectations, tools: ReadonlyMap<string, ToolEntry>): Expectations {
  const sentName = (name: string): string => labelOf(tools.get(name)?.definition) || name;
  return {
    ...expect,
    calls: expect.calls?.map((call) => ({ ...call, tool: sentName(call.tool) })),
    first: expect.first && sentName(expect.first),
    never: expect.never?.map(sentName),
  };
}
