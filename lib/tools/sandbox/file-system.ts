import type { StateChanges, ToolState } from '@/lib/conversation/tree';
import { sameJson, type Json } from '@/lib/protocol/json';
import { entriesIn, keyOf, sizeOf, type Entries, type Entry, type FileEntry } from './entries';
import { childOf, inTreeOrder, isSystemPath, isWithin, parentOf, segmentsOf } from './paths';
import { STANDING_FOLDERS, WORKSPACE } from './paths';

export const MAX_BYTES = 20 * 1024 ** 2;
export const TOO_LARGE = 'The files would take more than 20 MB, which is the limit.';
const MAX_ENTRIES = 5000;
const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 1024;

const FOLDER: Entry = { type: 'folder' };

/** A scratch copy of the files in a tool state. Its methods take the paths that `resolve` gives. */
export class FileSystem {
  readonly #saved: Entries;
  readonly #entries: Map<string, Entry>;

  constructor(state: ToolState) {
    this.#saved = entriesIn(state);
    this.#entries = new Map([...STANDING_FOLDERS.map((path) => [path, FOLDER] as const), ...this.#saved]);
    // An edited history can keep a file and drop the step that made its folder.
    for (const path of this.#entries.keys()) {
      if (!this.#entries.has(parentOf(path))) this.#entries.set(parentOf(path), FOLDER);
    }
  }

  get entries(): Entries {
    return this.#entries;
  }

  /** The absolute path without `..` or links. With `keepLink`, a link at its very end is not followed. */
  resolve(path: string, keepLink = false): string {
    if (path.length > MAX_PATH_LENGTH || path.includes('\0')) {
      throw new Error(`A path has at most ${MAX_PATH_LENGTH} characters, and no NUL.`);
    }
    const pending = segmentsOf(path);
    let resolved = path.startsWith('/') ? '/' : WORKSPACE;
    let links = 0;
    for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
      const next = name === '..' ? parentOf(resolved) : childOf(resolved, name);
      const entry = this.#entries.get(next);
      if (entry?.type !== 'link' || (keepLink && pending.length === 0)) resolved = next;
      else if (++links > MAX_LINKS) throw new Error(`The path ${path} has too many levels of links.`);
      else {
        if (entry.target.startsWith('/')) resolved = '/';
        pending.unshift(...segmentsOf(entry.target));
      }
    }
    return resolved;
  }

  /** The path itself and everything under it. */
  tree(path: string): [string, Entry][] {
    return inTreeOrder([...this.#entries.keys()].filter((other) => isWithin(other, path))).map((other) => [
      other,
      this.#entries.get(other) ?? FOLDER,
    ]);
  }

  /** Makes the folders above the file. A file that is overwritten keeps its mode. */
  write(path: string, file: FileEntry): void {
    const old = this.#entries.get(path);
    if (old?.type === 'folder') throw new Error(`The path ${path} is a directory.`);
    const mode = old?.type === 'link' ? undefined : old?.mode;
    this.#place(path, mode === undefined ? file : { ...file, mode });
  }

  remove(path: string): void {
    for (const [inner] of this.tree(path)) this.#entries.delete(inner);
  }

  move(from: string, to: string): void {
    if (isWithin(to, from)) throw new Error(`Cannot move ${from} into itself.`);
    for (const [path, entry] of this.tree(from)) this.#place(to + path.slice(from.length), entry);
    this.remove(from);
  }

  /** Takes over the whole tree as the shell left it. */
  replace(entries: Entries): void {
    this.#entries.clear();
    for (const [path, entry] of entries) this.#entries.set(path, entry);
  }

  /** What to save. Throws where the files have outgrown their limits. */
  changes(): StateChanges {
    if (this.#entries.size > MAX_ENTRIES) {
      throw new Error(`There would be more than ${MAX_ENTRIES} files and folders, which is the limit.`);
    }
    const changes: Record<string, Json> = {};
    let bytes = 0;
    for (const [path, entry] of this.#entries) {
      bytes += sizeOf(entry);
      const isUnchanged = STANDING_FOLDERS.includes(path) || sameJson(entry, this.#saved.get(path));
      if (!isUnchanged) changes[keyOf(path)] = entry;
    }
    if (bytes > MAX_BYTES) throw new Error(TOO_LARGE);
    for (const path of this.#saved.keys()) if (!this.#entries.has(path)) changes[keyOf(path)] = null;
    return changes;
  }

  #place(path: string, entry: Entry): void {
    if (isSystemPath(path)) throw new Error(`The path ${path} belongs to the system and is read-only.`);
    const parent = this.#entries.get(parentOf(path));
    if (!parent) this.#place(parentOf(path), FOLDER);
    else if (parent.type !== 'folder') throw new Error(`The path ${parentOf(path)} is not a directory.`);
    this.#entries.set(path, entry);
  }
}

/** The changes that put these texts into an empty file system, by path. */
export function textFiles(texts: Readonly<Record<string, string>>): StateChanges {
  const files = new FileSystem({});
  for (const [path, text] of Object.entries(texts)) files.write(files.resolve(path), { type: 'text', text });
  return files.changes();
}
