import type { ToolState } from '@/lib/conversation/tree';
import { asObject, type Json } from '@/lib/protocol/json';
import { utf8Of } from '@/lib/util/utf8';

// These shapes are saved with conversations. A `mode` is there only where it is not the usual one.
export type FileEntry =
  | { readonly type: 'text'; readonly text: string; readonly mode?: number }
  | { readonly type: 'binary'; readonly base64: string; readonly mode?: number };

export type Entry =
  | FileEntry
  | { readonly type: 'folder'; readonly mode?: number }
  | { readonly type: 'link'; readonly target: string };

/** By absolute path. */
export type Entries = ReadonlyMap<string, Entry>;

const KEY_PREFIX = 'file:';

export const keyOf = (path: string): string => KEY_PREFIX + path;

export const pathOfKey = (key: string): string | undefined =>
  key.startsWith(`${KEY_PREFIX}/`) ? key.slice(KEY_PREFIX.length) : undefined;

/** The state may come from a file that was edited by hand. */
export function isEntry(value: Json | undefined): value is Entry {
  const { type, text, base64, target } = asObject(value);
  if (type === 'text') return typeof text === 'string';
  if (type === 'binary') return typeof base64 === 'string';
  return type === 'link' ? typeof target === 'string' : type === 'folder';
}

export function entriesIn(state: ToolState): Entries {
  const entries = new Map<string, Entry>();
  for (const [key, value] of Object.entries(state)) {
    const path = pathOfKey(key);
    if (path && isEntry(value)) entries.set(path, value);
  }
  return entries;
}

export function fileOfBytes(bytes: Uint8Array): FileEntry {
  const text = utf8Of(bytes);
  return text === undefined
    ? { type: 'binary', base64: Buffer.from(bytes).toString('base64') }
    : { type: 'text', text };
}

export const bytesOf = (file: FileEntry): Uint8Array<ArrayBuffer> =>
  file.type === 'text' ? new TextEncoder().encode(file.text) : Buffer.from(file.base64, 'base64');

/** Each keystroke in the Files tab totals all the files, and entries never change. */
const sizes = new WeakMap<FileEntry, number>();

export function sizeOf(entry: Entry): number {
  if (entry.type === 'binary') return Math.floor((entry.base64.replace(/=+$/, '').length * 3) / 4);
  if (entry.type !== 'text') return 0;
  const size = sizes.get(entry) ?? bytesOf(entry).length;
  sizes.set(entry, size);
  return size;
}

/** As `du -h` writes it. */
export function shortSize(bytes: number): string {
  if (bytes < 1024) return `${bytes}B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)}K` : `${(bytes / 1024 ** 2).toFixed(1)}M`;
}
