import { createReadStream, openAsBlob } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { blob } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';

export interface Input {
  /** The path as it was given, continued into a folder. */
  readonly name: string;
  readonly blob: Blob;
}

/** What one FILE argument names: standard input for `-`, a file, or each file under a folder. */
export async function openInputs(path: string): Promise<Input[]> {
  try {
    return await open(path);
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`, {
      cause: error,
    });
  }
}

async function open(name: string): Promise<Input[]> {
  const stats = name === '-' ? undefined : await stat(name);
  if (stats?.isFile()) return [{ name, blob: await openAsBlob(name) }];
  if (!stats?.isDirectory()) {
    // A pipe, such as the shell's `<(…)`, can be read only once.
    return [{ name, blob: (await blob(stats ? createReadStream(name) : process.stdin)) as Blob }];
  }
  const entries = await readdir(name, { withFileTypes: true });
  const paths = entries
    .filter((entry) => !entry.name.startsWith('.') && (entry.isFile() || entry.isDirectory()))
    .map((entry) => join(name, entry.name));
  return (await Promise.all(paths.toSorted().map(open))).flat();
}
