// What a schema cannot see: names that refer to nothing, and expectations that could never be judged.
import { diffChars } from 'diff';
import type { Path } from '@/lib/contract/path';
import { partOf, blocksOf, roleOf } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { isObject, type Json } from '@/lib/protocol/json';
import { labelOf, providesCodeExecution } from '@/lib/protocol/tools';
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
    for (const tool of Object.keys(toolChangesOf(variant)))
      yield* undefinedTool(tool, ['variants', name, 'tools', tool], anywhere);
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
  for (const [index, { tool }] of (expect.calls ?? []).entries()) {
    yield* expected(tool, 'expect', 'calls', index, 'tool');
    if (expect.never?.includes(tool))
      yield { path: [...at, 'expect', 'never'], reason: `\`${tool}\` is both expected and forbidden.` };
  }
  if (expect.first !== undefined) yield* expected(expect.first, 'expect', 'first');
  for (const [index, tool] of (expect.never ?? []).entries()) yield* expected(tool, 'expect', 'never', index);
  for (const [turn, { calls = [] }] of script.entries())
    for (const [index, { name, toolset }] of calls.entries())
      yield* expected(toolset ?? name, 'script', turn, 'calls', index, 'name');

  try {
    if (expect.answer?.matches) parsePattern(expect.answer.matches);
  } catch (error) {
    yield { path: [...at, 'expect', 'answer', 'matches'], reason: `${messageOf(error)}.` };
  }
}

function* undefinedTool(name: string | undefined, path: Path, known: Names): Mistakes {
  if (name !== undefined && !known.has(name))
    yield { path, reason: `The tool \`${name}\` is not defined.${suggestion(name, [...known])}` };
}

const MOST_LISTED = 15;

/** A sentence to follow the refusal of a name: the one that was likely meant, or else those that there are. */
export function suggestion(name: string, known: readonly string[]): string {
  const near = [1, 2, 3]
    .flatMap((maxEditLength) => known.filter((other) => diffChars(name, other, { maxEditLength })))
    .at(0);
  if (near) return ` Did you mean \`${near}\`?`;
  if (known.length === 0 || known.length > MOST_LISTED) return '';
  return ` Known here: ${known.map((other) => `\`${other}\``).join(', ')}.`;
}
