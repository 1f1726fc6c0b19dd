// What a schema cannot see: names that refer to nothing, and expectations that could never be judged.
import { diffChars } from 'diff';
import type { Path } from '@/lib/contract/path';
import { syntaxFaultsIn } from '@/lib/contract/rules/schema-syntax';
import { REQUEST_KEYS, TOOL_KEYS } from '@/lib/contract/rules/unknown-field';
import { subschemas } from '@/lib/contract/schemas';
import { partOf, blocksOf, roleOf } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { labelOf, providesCodeExecution } from '@/lib/protocol/tools';
import { KEYWORD_NAMES } from '@/lib/protocol/validation/evaluate';
import { parsePattern } from '@/lib/protocol/validation/pattern';
import type { Case, Mocks, SuiteFile, Tools, Variant } from './file';
import { entriesOf, isWholeTool, toolChangesOf, variantsOf, type LoadedTools } from './suite';

export interface Mistake {
  readonly path: Path;
  readonly reason: string;
}

type Mistakes = Generator<Mistake, undefined>;
type Names = ReadonlySet<string>;

export function mistakeIn(file: SuiteFile, loaded: LoadedTools = new Map()): Mistake | undefined {
  return mistakesIn(file, loaded).next().value;
}

function* mistakesIn(file: SuiteFile, loaded: LoadedTools): Mistakes {
  const definitionsIn = (tools: Tools | undefined): Json[] =>
    entriesOf(tools, loaded).map(({ definition }) => definition);
  const namesIn = (tools: Tools | undefined): string[] => definitionsIn(tools).flatMap(namesOf);
  const listOf = ({ tools }: Variant): Tools | undefined => (isObject(tools) ? undefined : (tools as Tools));

  function* inSetup(part: Case | Variant, at: Path, known: Names): Mistakes {
    for (const key of ['tools', 'messages'].filter((key) => part.request?.[key] !== undefined))
      yield { path: [...at, 'request', key], reason: `\`${key}\` does not belong in \`request\`.` };
    yield* misspelt(part.request, [...at, 'request'], REQUEST_KEYS);
    const labels = definitionsIn(listOf(part)).map(labelOf);
    for (const [index, label] of labels.entries()) {
      const path = [...at, 'tools', index];
      if (!label) yield { path, reason: 'This tool has no name.' };
      if (labels.indexOf(label) < index) yield { path, reason: `Two tools are named \`${label}\`.` };
    }
    yield* inMocks(part.mocks, at, known);
  }

  const variants = variantsOf(file);
  const added = variants.flatMap(([, variant]) =>
    Object.entries(toolChangesOf(variant)).flatMap(([name, change]) =>
      change && isWholeTool(change) ? [name] : [],
    ),
  );
  const common = new Set([...added, ...variants.flatMap(([, each]) => namesIn(listOf(each) ?? file.tools))]);
  const anywhere = new Set([...common, ...file.cases.flatMap(({ tools }) => namesIn(tools))]);

  yield* inSetup(file, [], anywhere);
  for (const [name, variant] of variants) {
    yield* inSetup(variant, ['variants', name], anywhere);
    for (const [tool, change] of Object.entries(toolChangesOf(variant))) {
      yield* undefinedTool(tool, ['variants', name, 'tools', tool], anywhere);
      yield* misspelt(change, ['variants', name, 'tools', tool], TOOL_KEYS);
    }
  }
  for (const [index, each] of file.cases.entries()) {
    const known = each.tools ? new Set([...added, ...namesIn(each.tools)]) : common;
    yield* inSetup(each, ['cases', index], known);
    yield* inCase(each, ['cases', index], known);
  }
}

/** Code execution makes its calls under names of its own. */
function namesOf(definition: Json): string[] {
  const ofCode = ['code_execution', 'bash_code_execution', 'text_editor_code_execution'];
  return [labelOf(definition), ...(providesCodeExecution(definition) ? ofCode : [])];
}

function* inMocks(mocks: Mocks | undefined, at: Path, known: Names): Mistakes {
  for (const tool of Object.keys(mocks ?? {})) yield* undefinedTool(tool, [...at, 'mocks', tool], known);
}

function* inCase(
  { prompt, messages = [], expect = {}, script = [] }: Case,
  at: Path,
  known: Names,
): Mistakes {
  const last = messages.at(-1);
  if (prompt === undefined && !last) yield { path: at, reason: 'A case needs a `prompt` or `messages`.' };
  const isCalling = blocksOf(last).some((block) => partOf(block).endsWith('-call'));
  if (prompt === undefined && roleOf(last) === 'assistant' && !isCalling) {
    const reason = 'These messages end with the model’s turn, so nothing would be sent. Add a `prompt`.';
    yield { path: [...at, 'messages', messages.length - 1], reason };
  }

  /** A toolset's member, or an MCP server's tool, is `owner.member`. */
  const expected = (name: string, ...path: Path): Mistakes =>
    undefinedTool(known.has(name.split('.')[0] ?? '') ? undefined : name, [...at, ...path], known);
  for (const [index, { tool, input_schema }] of (expect.calls ?? []).entries()) {
    if (input_schema) yield* inSchema(input_schema, [...at, 'expect', 'calls', index, 'input_schema']);
    yield* expected(tool, 'expect', 'calls', index, 'tool');
    if (expect.never?.includes(tool))
      yield { path: [...at, 'expect', 'never'], reason: `\`${tool}\` is both expected and forbidden.` };
  }
  if (expect.first !== undefined) yield* expected(expect.first, 'expect', 'first');
  for (const [index, tool] of (expect.never ?? []).entries()) yield* expected(tool, 'expect', 'never', index);
  for (const [turn, { calls = [] }] of script.entries())
    for (const [index, { name, toolset }] of calls.entries())
      yield* expected(toolset ?? name, 'script', turn, 'calls', index, 'name');

  yield* inPattern(expect.answer?.matches, [...at, 'expect', 'answer', 'matches']);
}

/** JSON Schema passes over a keyword that it does not know, so a slip would let every input fit. */
function* inSchema(root: JsonObject, at: Path): Mistakes {
  for (const { schema, path } of subschemas(root, at)) {
    for (const key of Object.keys(asObject(schema)).filter((key) => !KEYWORD_NAMES.includes(key))) {
      const hint = suggestion(key, KEYWORD_NAMES) || ' An argument’s name belongs under `properties`.';
      yield { path: [...path, key], reason: `Unknown key \`${key}\` in a JSON Schema.${hint}` };
    }
    yield* inPattern(asObject(schema).pattern, [...path, 'pattern']);
  }
  for (const { path, message } of syntaxFaultsIn(root, at)) yield { path, reason: message };
}

export function* inPattern(pattern: Json | undefined, path: Path): Mistakes {
  try {
    if (typeof pattern === 'string') parsePattern(pattern);
  } catch (error) {
    yield { path, reason: `${messageOf(error)}.` };
  }
}

/** These keys are the API's, so one that is like none that we know may just be new. */
export function* misspelt(fields: Json | undefined, at: Path, known: Names): Mistakes {
  for (const key of Object.keys(asObject(fields)).filter((key) => !known.has(key))) {
    const meant = nearest(key, [...known], 2);
    if (meant) yield { path: [...at, key], reason: `Unknown key \`${key}\`. Did you mean \`${meant}\`?` };
  }
}

function* undefinedTool(name: string | undefined, path: Path, known: Names): Mistakes {
  if (name !== undefined && !known.has(name))
    yield { path, reason: `The tool \`${name}\` is not defined.${suggestion(name, [...known])}` };
}

function nearest(name: string, known: readonly string[], mostEdits: number): string | undefined {
  for (let maxEditLength = 1; maxEditLength <= mostEdits; maxEditLength++) {
    const near = known.find((other) => diffChars(name, other, { maxEditLength }));
    if (near) return near;
  }
  return undefined;
}

const MOST_LISTED = 15;

/** A sentence to follow the refusal of a name: the one that was likely meant, or else those that there are. */
export function suggestion(name: string, known: readonly string[]): string {
  const near = nearest(name, known, Math.min(name.length - 1, 3));
  if (near) return ` Did you mean \`${near}\`?`;
  if (known.length === 0 || known.length > MOST_LISTED) return '';
  return ` Known here: ${known.map((other) => `\`${other}\``).join(', ')}.`;
}
