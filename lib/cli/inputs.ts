import {
  accessSync,
  closeSync,
  constants,
  createReadStream,
  openAsBlob,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { MAX_STREAM_BYTES, OverLimit, streamTooLarge } from '@/lib/formats/limits';
import { textOf } from '@/lib/formats/lines';
import type { ByteSource, Input as ReaderInput } from '@/lib/formats/read';
import { messageOf } from '@/lib/protocol/failure';
import { groupFiles, groupRuns, namesOf, type NamedFile } from '@/lib/traces/files';
import { byName } from '@/lib/util/file-name';
import { groupBy, type Group } from '@/lib/util/group';
import { showProgress, tell } from './output';

export interface Input {
  /** The path as it was given, continued into a folder. */
  readonly name: string;
  readonly blob: Blob;
}

/** What one FILE argument names. */
export const openInputs = async (path: string): Promise<Input[]> => openFiles(filesUnder(path), [path]);

/** A file that cannot be opened is reported and left out, unless it was itself `named`. */
export async function openFiles(
  names: readonly string[],
  named: readonly string[],
  report = tell,
): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const name of names) {
    try {
      inputs.push(await openFile(name));
    } catch (error) {
      if (named.includes(name)) throw error;
      report(messageOf(error));
    }
  }
  return inputs;
}

interface NamedInput {
  readonly name: string;
  readonly isPipe: boolean;
  open(): Promise<Blob>;
}

/** A file is opened afresh each time, since a log may still be growing. What a pipe gave is kept. */
export function reopenable({ name, blob }: Input): NamedInput {
  const isPipe = name === '-' || !statSync(name, { throwIfNoEntry: false })?.isFile();
  return { name, isPipe, open: async () => (isPipe ? blob : (await openFile(name)).blob) };
}

/** A file, or standard input for `-`. */
export async function openFile(name: string): Promise<Input> {
  try {
    const stats = name === '-' ? undefined : await stat(name);
    if (stats) await access(name, constants.R_OK);
    if (stats?.isFile()) return { name, blob: await openAsBlob(name) };
    // A pipe, such as the shell's `<(…)`, can be read only once.
    return { name, blob: await drained(stats ? createReadStream(name) : process.stdin) };
  } catch (error) {
    if (error instanceof OverLimit) throw error;
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${name}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`, {
      cause: error,
    });
  }
}

/** A pipe may never end. */
async function drained(pipe: AsyncIterable<Buffer<ArrayBuffer>>): Promise<Blob> {
  const chunks: Buffer<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of pipe) {
    size += chunk.length;
    if (size > MAX_STREAM_BYTES) throw streamTooLarge();
    chunks.push(chunk);
  }
  return new Blob(chunks);
}

/**
 * The path itself, or each file under a folder, in order and less the hidden ones. Links are followed. What cannot
 * be looked into is listed as a file, so that opening it gives the cause.
 */
export function filesUnder(path: string, above: readonly string[] = []): string[] {
  const entries = path === '-' ? undefined : attempt(() => readdirSync(path, { withFileTypes: true }));
  if (!entries) return [path];
  const folder = realpathSync.native(path);
  if (above.includes(folder)) return [];
  return entries
    .filter(({ name }) => !name.startsWith('.'))
    .sort(byName)
    .flatMap((entry) => {
      const name = join(path, entry.name);
      const target = entry.isSymbolicLink() ? attempt(() => statSync(name)) : entry;
      if (target?.isDirectory()) return filesUnder(name, [...above, folder]);
      return !target || target.isFile() ? [name] : [];
    });
}

function attempt<Result>(ask: () => Result): Result | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

/**
 * Each file once, however many paths and links lead to it. Files are matched with each other by name, so the paths
 * must be normalised, and a file's own name is preferred to a link's.
 */
export async function filesOfRuns(paths: readonly string[]): Promise<string[]> {
  const names = (await Promise.all(paths.map(withSubAgents))).flat();
  return Array.from(
    groupBy(names, (name) => attempt(() => realpathSync.native(name)) ?? name),
    ([real, ways]) => ways.find((name) => basename(name) === basename(real)) ?? ways[0],
  );
}

/** The names of each trace's files. */
export const runsAmong = async (names: readonly string[]): Promise<Group<string>[]> =>
  (await groupRuns(names.map(namedFile))).map(namesOf);

/** As `filesUnder`, but a Claude Code session that is named alone brings its sub-agents, which are part of its cost. */
async function withSubAgents(path: string): Promise<string[]> {
  if (!path.endsWith('.jsonl') || sizeOfPlainFile(path) === undefined) return filesUnder(path);
  const folder = dirname(path);
  const nested = join(path.slice(0, -'.jsonl'.length), 'subagents');
  const beside = (attempt(() => readdirSync(folder)) ?? []).filter((name) => /^agent-.*\.jsonl$/.test(name));
  const near = [
    ...filesUnder(nested).filter((name) => name !== nested),
    ...beside.map((name) => join(folder, name)),
  ];
  const groups = await groupFiles([...new Set([path, ...near])].map(namedFile));
  return groups.map(namesOf).find(([first]) => first === path) ?? [path];
}

/** For the reader alone. Node's `Blob` of a file takes as long to give its bytes as they take to parse. */
export async function openForReading(name: string): Promise<ReaderInput<ByteSource>> {
  const size = sizeOfPlainFile(name);
  if (size === undefined) return openFile(name);
  return { name, blob: { size, slice: (start, end) => readBytes(name, start, Math.min(end, size)) } };
}

const sizeOfPlainFile = (name: string): number | undefined =>
  attempt(() => {
    accessSync(name, constants.R_OK);
    const stats = statSync(name);
    return name !== '-' && stats.isFile() ? stats.size : undefined;
  });

function readBytes(name: string, start: number, end: number): Buffer<ArrayBuffer> {
  const bytes = Buffer.allocUnsafeSlow(end - start);
  const file = openSync(name, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

/** A pipe can be read only once, so its start is not looked at beforehand. */
export const namedFile = (name: string): NamedFile => ({
  name,
  start: async (bytes) => {
    const size = sizeOfPlainFile(name);
    return size ? textOf(readBytes(name, 0, Math.min(bytes, size))) : '';
  },
});

/** `done` counts the part of a trace that is under way. */
export function showReading(done: number, traces: number): void {
  const count = traces > 1 ? `, ${Math.floor(done)} of ${traces} traces` : '';
  showProgress(`Reading: ${Math.floor((100 * done) / traces)}%${count}`);
}

export function tellUnread(file: string, kind: 'error' | 'skipped', reason: string): void {
  tell(`${file}: ${kind === 'skipped' ? 'Skipped. ' : ''}${reason}`);
}
