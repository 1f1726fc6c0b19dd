import { constants, createReadStream, openAsBlob } from 'node:fs';
import { access, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { blob } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '@/lib/protocol/failure';
import { tell } from './output';

export interface Input {
  /** The path as it was given, continued into a folder. */
  readonly name: string;
  readonly blob: Blob;
}

/** What one FILE argument names. A file in a folder that cannot be opened is reported and left out. */
export async function openInputs(path: string): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const name of await filesUnder(path)) {
    try {
      inputs.push(await openFile(name));
    } catch (error) {
      if (name === path) throw error;
      tell(messageOf(error));
    }
  }
  return inputs;
}

/** A file, or standard input for `-`. */
export async function openFile(name: string): Promise<Input> {
  try {
    const stats = name === '-' ? undefined : await stat(name);
    if (stats) await access(name, constants.R_OK);
    if (stats?.isFile()) return { name, blob: await openAsBlob(name) };
    // A pipe, such as the shell's `<(…)`, can be read only once.
    return { name, blob: (await blob(stats ? createReadStream(name) : process.stdin)) as Blob };
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${name}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`, {
      cause: error,
    });
  }
}

/**
 * The path itself, or each file under a folder, in order and less the hidden ones. Links are followed. What cannot
 * be looked into is listed as a file, so that opening it gives the cause.
 */
export async function filesUnder(path: string, above: readonly string[] = []): Promise<string[]> {
  const entries =
    path === '-' ? undefined : await readdir(path, { withFileTypes: true }).catch(() => undefined);
  if (!entries) return [path];
  const folder = await realpath(path);
  if (above.includes(folder)) return [];
  const found = entries
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(async (entry) => {
      const name = join(path, entry.name);
      const target = entry.isSymbolicLink() ? await stat(name).catch(() => undefined) : entry;
      if (target?.isDirectory()) return filesUnder(name, [...above, folder]);
      return !target || target.isFile() ? [name] : [];
    });
  return (await Promise.all(found)).flat();
}

/** Files that make one trace. The first names it. */
export type FileGroup = readonly [string, ...string[]];

const IN_SUB_AGENTS = /^(.+)[\\/]subagents[\\/]/;
const SESSION_ID = /"sessionId"\s*:\s*"([\w-]+)"/;
const REQUEST_WORD = /request|(?<![a-z])req(?![a-z])/i;
const RESPONSE_WORD = /response|(?<![a-z])resp?(?![a-z])/i;
const BYTES_SEARCHED = 4096;

/** Each file is a trace of its own, except that a Claude Code session has its sub-agents' files, and a request its response's. */
export async function groupFiles(names: readonly string[]): Promise<FileGroup[]> {
  const groups = new Map<string, [string, ...string[]]>(names.map((name) => [name, [name]]));
  const requests = new Map(names.map((name) => [pairNameOf(name, REQUEST_WORD), name]));
  for (const name of names.length > 1 ? names : []) {
    const pair = pairNameOf(name, RESPONSE_WORD);
    const owner = (pair && requests.get(pair)) ?? (await sessionFileOf(name));
    if (owner !== name && groups.get(owner)?.push(name)) groups.delete(name);
  }
  return [...groups.values()];
}

/** What `01-request.json` and `01-response.sse` have in common, if the name has this side's word. */
function pairNameOf(name: string, word: RegExp): string | undefined {
  const stem = basename(name, extname(name));
  return word.test(stem) ? join(dirname(name), stem.replace(word, '*')) : undefined;
}

/** Newer versions keep sub-agents in a folder that is named after the session, and older ones beside it. */
async function sessionFileOf(name: string): Promise<string> {
  const folder = IN_SUB_AGENTS.exec(name)?.[1];
  if (folder) return `${folder}.jsonl`;
  if (!basename(name).startsWith('agent-')) return name;
  const start = await openFile(name).then(
    (input) => input.blob.slice(0, BYTES_SEARCHED).text(),
    () => '',
  );
  const id = SESSION_ID.exec(start)?.[1];
  return id ? join(dirname(name), `${id}.jsonl`) : name;
}
