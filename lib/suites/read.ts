// Reads a suite, and refuses one that could not mean what its author meant, before anything is sent.
import type { Path } from '@/lib/contract/path';
import { setupOfBody, type ToolEntry } from '@/lib/conversation/setup';
import { checkValue, parseWithinLimits, Unreadable } from '@/lib/formats/limits';
import { readYaml } from '@/lib/formats/pasted/yaml';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, isList, isObject, stringifyJson } from '@/lib/protocol/json';
import { labelOf } from '@/lib/protocol/tools';
import type { SuiteFile } from './file';
import { lineOf } from './lines';
import { mistakeIn, type Mistake } from './mistakes';
import { SUITE_SCHEMA } from './schema';
import { misshapen } from './shape';
import { suiteOf, variantsOf, type LoadedTools, type Suite } from './suite';

/** Gives the tools of a file or module that a suite names. What it throws is reported at that line. */
export type LoadTools = (path: string) => Promise<readonly ToolEntry[]>;

export interface CheckedSuite {
  readonly file: SuiteFile;
  readonly loaded: LoadedTools;
}

export interface OpenedSuite extends CheckedSuite {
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
  return openChecked(await checkSuite(text, loadTools, fromMcp), fromMcp);
}

export const openChecked = (checked: CheckedSuite, fromMcp: readonly ToolEntry[]): OpenedSuite => ({
  ...checked,
  suite: suiteOf(wholeOf(checked), checked.loaded, fromMcp),
});

const wholeOf = ({ file, loaded }: CheckedSuite): SuiteFile =>
  file.tools === undefined && loaded.has(FROM_MCP) ? { ...file, tools: FROM_MCP } : file;

/** The slow part of `readSuite`, which gives plain data. */
export async function checkSuite(
  text: string,
  loadTools = NO_FILES,
  fromMcp: readonly ToolEntry[] = [],
): Promise<CheckedSuite> {
  const file = parseSuite(text);
  const loaded = new Map<string, readonly ToolEntry[]>();
  for (const [path, name] of toolFilesOf(file)) {
    try {
      if (!loaded.has(name)) loaded.set(name, await loadTools(name));
    } catch (error) {
      throw refusal(text, { path, reason: `The tools of ${name} cannot be read. ${messageOf(error)}` });
    }
  }
  if (file.tools === undefined && fromMcp.length > 0) loaded.set(FROM_MCP, fromMcp);
  const mistake = mistakeIn(wholeOf({ file, loaded }), loaded);
  if (mistake) throw refusal(text, mistake);
  return { file, loaded };
}

/** Of two members with one key JSON keeps the last, which leaves it with fewer strings than were written. */
const quotesIn = (json: string): number => json.replace(/\\.|[^"\\]+/g, '').length;

/** Checks the shape alone, which needs no other file. Throws `Unreadable`, with the line. */
export function parseSuite(text: string): SuiteFile {
  const json = parseWithinLimits(text);
  checkValue(json);
  // JSON is YAML too, and that slower reader can name the line of a repeated key.
  const isWhole = json !== undefined && quotesIn(text) === quotesIn(stringifyJson(json));
  const [value, ...others] = isWhole ? [json] : readYaml(text, { refusesRepeatedKeys: true });
  if (!isObject(value) || others.length > 0)
    throw new Unreadable('A suite is one YAML or JSON mapping, with a list of `cases`.');
  const mistake = misshapen(value, SUITE_SCHEMA, 'suite');
  if (mistake) throw refusal(text, mistake);
  return value as unknown as SuiteFile;
}

/** The tools of a JSON or YAML file: a list of definitions, or anything with such a list as its `tools`. */
export function toolsInText(text: string): readonly ToolEntry[] {
  const value = parseWithinLimits(text) ?? readYaml(text)[0];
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
