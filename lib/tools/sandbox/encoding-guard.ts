import { InMemoryFs } from 'just-bash/browser';
import { sameJson } from '@/lib/protocol/json';
import { utf8Of } from '@/lib/util/utf8';
import { bytesOf, type Entries, type Entry } from './entries';

/** In UTF-8: the replacement character, and a byte that was taken for a character of Latin-1. */
const MANGLED_BYTE = /\xef\xbf\xbd|[\xc2\xc3][\x80-\xbf]/g;

const suspectsIn = (bytes: Uint8Array): string[] =>
  Buffer.from(bytes).toString('latin1').match(MANGLED_BYTE) ?? [];

const contentOf = (entry: Entry | undefined): Uint8Array =>
  entry?.type === 'text' || entry?.type === 'binary' ? bytesOf(entry) : new Uint8Array();

/**
 * `cat` and `cp` keep a file's bytes, but just-bash's `sed`, `awk`, `sort` and the like turn them into a string.
 * That silently changes a file which is not UTF-8, so this file system notes what a command reads.
 */
export class EncodingGuard extends InMemoryFs {
  readonly #read = new Map<string, Uint8Array>();

  override async readFileBuffer(path: string): Promise<Uint8Array> {
    const bytes = await super.readFileBuffer(path);
    if (!this.#read.has(path)) this.#read.set(path, bytes);
    return bytes;
  }

  /** The files that the command left. Throws where one has such characters, and nothing but mangling explains them. */
  async checked(command: string, before: Entries, collect: () => Promise<Entries>): Promise<Entries> {
    const read = [...this.#read];
    const after = await collect();
    const foreign = read.filter(([, bytes]) => utf8Of(bytes) === undefined);
    if (foreign.length === 0) return after;

    const sources = [
      Buffer.from(command),
      ...foreign.map(([, bytes]) => bytes),
      ...read.map(([path]) => contentOf(before.get(path))),
    ];
    const explained = new Set(sources.flatMap(suspectsIn));
    const binaries = new Set([...before.values()].map((entry) => entry.type === 'binary' && entry.base64));
    for (const [path, entry] of after) {
      if (sameJson(entry, before.get(path)) || (entry.type === 'binary' && binaries.has(entry.base64)))
        continue;
      const own = new Set(suspectsIn(contentOf(before.get(path))));
      if (suspectsIn(contentOf(entry)).every((suspect) => explained.has(suspect) || own.has(suspect)))
        continue;
      throw new Error(
        `Error: ${foreign[0]?.[0]} is not UTF-8, and this shell's text commands would have corrupted it in writing ${path}. Nothing was changed.`,
      );
    }
    return after;
  }
}
