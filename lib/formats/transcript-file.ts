import { insert, Patch, set, type Edit } from '@/lib/contract/edits';
import { messageAt, rowAt, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, roleOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  asString,
  isList,
  sameJson,
  stringifyJson,
  tryParseJson,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import type { Bytes } from './bytes';

/** An edit whose path begins at the `content` of one record's message. */
export type RecordEdit = Edit & { readonly line: number };

const NEWLINE = 10;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** What the user sends while a turn runs is recorded as an attachment. Only a list of blocks can hold a fault. */
function isQueuedPrompt({ attachment }: JsonObject): boolean {
  const { type, prompt } = asObject(attachment);
  return type === 'queued_command' && isList(prompt);
}

const contentOf = (record: JsonObject): Json | undefined =>
  isQueuedPrompt(record) ? asObject(record.attachment).prompt : asObject(record.message).content;

const withContent = (record: JsonObject, content?: Json): JsonObject =>
  isQueuedPrompt(record)
    ? withFields(record, { attachment: withFields(asObject(record.attachment), { prompt: content }) })
    : withFields(record, { message: withFields(asObject(record.message), { content }) });

/** `isMeta` keeps it from reading as a rewind amid parallel calls. */
const asUserRecord = (record: JsonObject): JsonObject =>
  withFields(record, { type: 'user', isMeta: true, message: { role: 'user', content: contentOf(record) } });

/** A Claude Code session file, kept as the bytes of its lines so that those not edited stay exactly as they are. */
export class TranscriptFile {
  /** Each with its line feed. */
  readonly #lines: Bytes[] = [];
  /** The lines that hold a record, other than a copy of a message as it was once sent. */
  readonly #read = new Set<number>();
  readonly #byUuid = new Map<string, number[]>();
  readonly #changed = new Set<number>();
  /** What an importer reads in place of a line's record. */
  readonly #standIns = new Map<number, (record: JsonObject) => JsonObject>();

  constructor(bytes: Bytes) {
    let boundary: JsonObject = {};
    for (let start = 0; start < bytes.length;) {
      const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
      const line = this.#lines.push(bytes.subarray(start, end));
      start = end;
      const record = this.#recordAt(line);
      const { type, subtype, uuid, isSidechain } = record;
      if (subtype === 'compact_boundary' && !isSidechain && !this.#byUuid.has(asString(uuid)))
        boundary = record;
      if (isQueuedPrompt(record)) this.#standIns.set(line, asUserRecord);
      if (typeof type === 'string' && type !== 'api-request-blob') this.#read.add(line);
      if (typeof uuid === 'string' && !this.#byUuid.get(uuid)?.push(line)) this.#byUuid.set(uuid, [line]);
    }
    this.#joinKept(boundary);
  }

  /**
   * A compaction may keep the latest messages, which stay on their lines before it and are sent again. So the
   * history is read from the first of them, and on through the boundary.
   */
  #joinKept(boundary: JsonObject): void {
    const { preservedSegment, preservedMessages } = asObject(boundary.compactMetadata);
    const kept = asList(asObject(preservedMessages).uuids);
    const { headUuid = kept[0], tailUuid = kept.at(-1) } = asObject(preservedSegment);
    const [head, line] = [headUuid, boundary.uuid].map((uuid) => this.#byUuid.get(asString(uuid))?.[0]);
    if (!head || !line || head > line) return;
    for (const copies of this.#byUuid.values()) {
      if (copies.some((copy) => copy < head)) for (const copy of copies) this.#read.delete(copy);
    }
    this.#standIns.set(line, (record) =>
      withFields(record, { subtype: 'kept', parentUuid: asString(tailUuid) }),
    );
  }

  readonly isChanged = (line: number): boolean => this.#changed.has(line);

  /** What an importer should read, with every record on its own line number. */
  records(): Blob | undefined {
    if (this.#read.size === 0) return undefined;
    return new Blob(
      this.#lines.map((bytes, index) => {
        if (!this.#read.has(index + 1)) return '\n';
        const standIn = this.#standIns.get(index + 1);
        return standIn ? `${stringifyJson(standIn(this.#recordAt(index + 1)))}\n` : bytes;
      }),
    );
  }

  toBlob(): Blob {
    return new Blob(this.#lines);
  }

  /** Edits a record, and each later line that repeats it. Gives whether that changed anything. */
  edit(line: number, edits: readonly Edit[]): boolean {
    const record = this.#recordAt(line);
    const content = contentOf(record);
    const patch = new Patch();
    patch.add({ title: '', edits });
    const edited = asObject(patch.applyTo({ content })).content;
    if (sameJson(edited, content)) return false;
    for (const copy of this.#byUuid.get(asString(record.uuid)) ?? [line]) {
      const text = this.#textAt(copy);
      const own = this.#recordAt(copy);
      if (!sameJson(contentOf(own), content)) continue;
      const json = stringifyJson(withContent(own, edited));
      const margins = [
        text.slice(0, text.length - text.trimStart().length),
        text.slice(text.trimEnd().length),
      ];
      this.#lines[copy - 1] = new TextEncoder().encode(margins.join(json));
      this.#changed.add(copy);
    }
    return true;
  }

  #recordAt(line: number): JsonObject {
    const text = this.#textAt(line).trim();
    return asObject(text.startsWith('{') && tryParseJson(text));
  }

  #textAt(line: number): string {
    return decoder.decode(this.#lines[line - 1]);
  }
}

/** An edit of the history at `path`, as edits of the records that made it. Undefined where none can hold it. */
export function recordEdits(edit: Edit, tree: Tree, path: readonly NodeId[]): RecordEdit[] | undefined {
  const [root, index, field, block, ...rest] = edit.path;
  if (root !== 'messages' || typeof index !== 'number') return undefined;
  if (field === undefined && edit.op === 'insert') {
    // A new record would need a new parent for the next, so new messages join a neighbour of their role.
    const fits = (id?: NodeId): id is NodeId =>
      id !== undefined && edit.values.every((message) => roleOf(message) === roleOf(messageAt(tree, id)));
    const [before, after] = [path[index - 1], path[index]];
    const place = fits(after)
      ? [index, 'content', 0]
      : fits(before) && [index - 1, 'content', blocksOf(messageAt(tree, before)).length];
    return place
      ? recordEdits(insert(['messages', ...place], edit.values.flatMap(blocksOf)), tree, path)
      : undefined;
  }
  const id = path[index];
  const stamps = id === undefined ? undefined : rowAt(tree.nodes, id).stamps;
  if (!stamps || (field ?? 'content') !== 'content') return undefined;
  if (typeof block === 'number') {
    const { line = 1, from = 0 } = stamps.findLast((stamp) => (stamp.from ?? 0) <= block) ?? {};
    return [{ ...edit, path: ['content', block - from, ...rest], line }];
  }
  if (block !== undefined || (edit.op !== 'set' && edit.op !== 'remove')) return undefined;
  // Claude Code passes over a record that has no content.
  const content = edit.op === 'remove' ? [] : field ? edit.value : (asObject(edit.value).content ?? []);
  return stamps.map(({ line = 1 }, nth) => ({ ...set(['content'], nth === 0 ? content : []), line }));
}
