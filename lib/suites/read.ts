// Reads a suite, and refuses one that could not mean what its author meant, before anything is sent.
import { dotted, valueAt, type Path } from '@/lib/contract/path';
import { setupOfBody, type ToolEntry } from '@/lib/conversation/setup';
import { checkDepth, Unreadable } from '@/lib/formats/limits';
import { readYaml } from '@/lib/formats/pasted/yaml';
import { messageOf } from '@/lib/protocol/failure';
import {
  asNumber,
  asObject,
  isList,
  isObject,
  stringifyJson,
  tryParseJson,
  type Json,
} from '@/lib/protocol/json';
import { validate } from '@/lib/protocol/schema';
import { labelOf } from '@/lib/protocol/tools';
import { SUITE_VERSION, type SuiteFile } from './file';
import { lineOf } from './lines';
import { mistakeIn, suggestion, type Mistake } from './mistakes';
import { SUITE_SCHEMA } from './schema';
import { suiteOf, variantsOf, type LoadedTools, type Suite } from './suite';

/** Gives the tools of a file or module that a suite names. What it throws is reported at that line. */
export type LoadTools = (path: string) => Promise<readonly ToolEntry[]>;

export interface OpenedSuite {
  readonly file: SuiteFile;
  readonly loaded: LoadedTools;
  readonly suite: Suite;
}

const NO_FILES: LoadTools = () =>
  Promise.reject(new Error('Only a suite that is named on the command line can name other files.'));

/** Stands for the MCP servers' tools, where a path would. */
const FROM_MCP = '--mcp';

/**
 * `fromMcp` answer the tools of their names, and are the tools of a suite that names none. Throws `Unreadable`,
 * with the line.
 */
export async function readSuite(
  text: string,
  loadTools = NO_FILES,
  fromMcp: readonly ToolEntry[] = [],
): Promise<OpenedSuite> {
  const file = parseSuite(text);
  const loaded = new Map<string, readonly ToolEntry[]>();
  for (const [path, name] of toolFilesOf(file)) {
    try {
      if (!loaded.has(name)) loaded.set(name, await loadTools(name));
    } catch (error) {
      throw refusal(text, { path, reason: `The tools of ${name} cannot be read. ${messageOf(error)}` });
    }
  }
  const takesMcpTools = file.tools === undefined && fromMcp.length > 0;
  if (takesMcpTools) loaded.set(FROM_MCP, fromMcp);
  const whole = takesMcpTools ? { ...file, tools: FROM_MCP } : file;
  const mistake = mistakeIn(whole, loaded);
  if (mistake) throw refusal(text, mistake);
  return { file, loaded, suite: suiteOf(whole, loaded, fromMcp) };
}

/** Of two members with one key JSON keeps the last, which leaves it with fewer strings than were written. */
const quotesIn = (json: string): number => json.replace(/\\.|[^"\\]+/g, '').length;

/** Checks the shape alone, which needs no other file. Throws `Unreadable`, with the line. */
export function parseSuite(text: string): SuiteFile {
  const json = tryParseJson(text);
  checkDepth(json);
  // JSON is YAML too, and that slower reader can name the line of a repeated key.
  const isWhole = json !== undefined && quotesIn(text) === quotesIn(stringifyJson(json));
  const [value, ...others] = isWhole ? [json] : readYaml(text, { refusesRepeatedKeys: true });
  if (!isObject(value) || others.length > 0)
    throw new Unreadable('A suite is one YAML or JSON mapping, with a list of `cases`.');
  const mistake = misshapen(value);
  if (mistake) throw refusal(text, mistake);
  return value as unknown as SuiteFile;
}

/** The tools of a JSON or YAML file: a list of definitions, or anything with such a list as its `tools`. */
export function toolsInText(text: string): readonly ToolEntry[] {
  const value = tryParseJson(text) ?? readYaml(text)[0];
  const tools = isList(value) ? value : asObject(value).tools;
  if (!isList(tools) || !tools.every((tool) => labelOf(tool)))
    throw new Error('It must hold a list of tool definitions.');
  return setupOfBody({ tools }).tools;
}

export function* toolFilesOf(file: SuiteFile): Generator<[Path, string]> {
  if (typeof file.tools === 'string') yield [['tools'], file.tools];
  for (const [name, { tools }] of variantsOf(file))
    if (typeof tools === 'string') yield [['variants', name, 'tools'], tools];
  for (const [index, { tools }] of file.cases.entries())
    if (typeof tools === 'string') yield [['cases', index, 'tools'], tools];
}

const refusal = (text: string, { path, reason }: Mistake): Unreadable =>
  new Unreadable(reason, lineOf(text, path));

function misshapen(value: Json): Mistake | undefined {
  const { version } = asObject(value);
  if (asNumber(version) > SUITE_VERSION)
    return { path: ['version'], reason: 'This suite was written by a later Loopstep. Upgrade to open it.' };
  // The schema is our own, so the work grows only with the file.
  const { mismatches, whyUnchecked } = validate(SUITE_SCHEMA, value, Infinity);
  if (!mismatches) return { path: [], reason: `The suite cannot be checked, since ${whyUnchecked}.` };
  // A misspelt key is also a missing one, and the misspelling is the cause.
  const mismatch = mismatches.find(({ keyword }) => keyword === 'false') ?? mismatches[0];
  if (!mismatch) return undefined;
  const { keys: path, keyword, message } = mismatch;
  if (keyword !== 'false') return { path, reason: `\`${dotted(path) || 'The suite'}\`: ${message}` };
  const key = String(path.at(-1));
  const place = path.length > 1 ? ` in \`${dotted(path.slice(0, -1))}\`` : '';
  return { path, reason: `Unknown key \`${key}\`${place}.${suggestion(key, keysAllowedAt(value, path))}` };
}

/** The keys that the schema knows beside the one at this path. */
function keysAllowedAt(root: Json, path: Path): string[] {
  const resolved = (schema: Json | undefined, value: Json | undefined): Json | undefined => {
    const { $ref, if: test, then: met, else: otherwise } = asObject(schema);
    if (typeof $ref === 'string') return resolved(valueAt(SUITE_SCHEMA, $ref.split('/').slice(1)), value);
    if (!test) return schema;
    return resolved(validate(test, value ?? null).mismatches?.length ? otherwise : met, value);
  };
  const parent = path.slice(0, -1).reduce<Json | undefined>((schema, key, depth) => {
    const { properties, items, additionalProperties } = asObject(schema);
    const inner = typeof key === 'number' ? items : (asObject(properties)[key] ?? additionalProperties);
    return resolved(inner, valueAt(root, path.slice(0, depth + 1)));
  }, SUITE_SCHEMA);
  return Object.keys(asObject(asObject(parent).properties));
}
