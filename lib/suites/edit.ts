// Changes a suite's text only where its value changed, so that comments, order and layout stay as they were written.
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Node,
  type Pair,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { readYaml } from '@/lib/formats/pasted/yaml';
import {
  asList,
  asObject,
  isList,
  isObject,
  keysOf,
  sameJson,
  stringifyJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { commonPrefixLength } from '@/lib/protocol/pairing';

/** A list or a mapping up to this long goes on one line. */
const ONE_LINE = 72;

export function toYaml(value: Json): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(_key, node, ancestors) {
      // The top two levels stay open, since they are what later edits add to.
      const isDeep = ancestors.filter(isCollection).length >= 2;
      const line = isDeep ? stringifyJson(node.toJSON()) : '';
      if (isDeep && line.length <= ONE_LINE && !line.includes('\\n') && !isCase(node)) node.flow = true;
    },
    Scalar(_key, node) {
      // As a block, it would take in the blank lines that follow it.
      if (typeof node.value === 'string' && /^\s|\n\s*\n$/.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

const isCase = (node: Node): boolean => isMap(node) && node.has('prompt') && node.has('name');

export const valueOfText = (text: string): JsonObject => asObject(readYaml(text)[0]);

/** The text of YAML or JSON whose value is what `change` makes of the present one. */
export function rewrite(text: string, change: (value: JsonObject) => JsonObject): string {
  const before = valueOfText(text);
  const after = change(before);
  const editor = new Editor(text);
  const { contents } = parseDocument(text, { keepSourceTokens: true, uniqueKeys: false });
  const edited = editor.changeWithin(contents, before, after) ? editor.result() : toYaml(after);
  if (sameJson(valueOfText(edited), after)) return edited;
  throw new Error(
    'That change would alter another part of the suite too, as through a YAML anchor. Make it in the text.',
  );
}

type Collection = YAMLMap | YAMLSeq;

/** A key with its value, or an item of a list. */
interface Entry {
  readonly node: unknown;
  readonly start: number;
  readonly end: number;
}

class Editor {
  readonly #splices: { start: number; end: number; text: string }[] = [];

  constructor(private readonly text: string) {}

  result(): string {
    const newline = this.text.includes('\r\n') ? '\r\n' : '\n';
    let [edited, copied] = ['', 0];
    for (const { start, end, text } of this.#splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      edited += this.text.slice(copied, start) + text.replaceAll('\n', newline);
      copied = Math.max(copied, end);
    }
    return edited + this.text.slice(copied);
  }

  /** False where nothing of the node would be left, so that it has to be written anew. */
  changeWithin(node: unknown, before: Json | undefined, after: Json | undefined): boolean {
    if (sameJson(before, after)) return true;
    if (isMap(node) && isObject(after)) return this.#changeMapping(node, asObject(before), after);
    return isSeq(node) && isList(after) && this.#changeList(node, asList(before), after);
  }

  #changeMapping(map: YAMLMap, before: JsonObject, after: JsonObject): boolean {
    const keys = map.items.map(({ key }) => String(isScalar(key) ? key.value : key));
    const isKept = (key: string): boolean => key === '<<' || after[key] !== undefined;
    if (!keys.some(isKept)) return false;
    const entries = this.#entriesOf(map);
    for (const [index, key] of keys.entries()) {
      const entry = entries[index] as Entry;
      if (isKept(key) && !this.changeWithin(entry.node, before[key], after[key]))
        this.#replace(map, entry, { [key]: after[key] });
    }
    this.#remove(map, entries, (index) => !isKept(keys[index] ?? ''));
    const added = keysOf(after).filter((key) => !keys.includes(key) && !sameJson(before[key], after[key]));
    if (added.length > 0)
      this.#insertAfter(
        map,
        entries.at(-1) as Entry,
        Object.fromEntries(added.map((key) => [key, after[key]])),
      );
    return true;
  }

  #changeList(list: YAMLSeq, before: readonly Json[], after: readonly Json[]): boolean {
    if (before.length === 0 || after.length === 0) return false;
    const entries = this.#entriesOf(list);
    const head = commonPrefixLength(before, after, sameJson);
    const tail = commonPrefixLength(before.slice(head).reverse(), after.slice(head).reverse(), sameJson);
    // Items up to here keep their places. What follows was removed or is new, but for the tail.
    const paired = Math.min(before.length, after.length) - tail;
    const last = entries[paired - 1];
    if (after.length > before.length && !last) return false;
    for (let index = head; index < paired; index++) {
      const entry = entries[index] as Entry;
      if (!this.changeWithin(entry.node, before[index], after[index]))
        this.#replace(list, entry, after.slice(index, index + 1));
    }
    this.#remove(list, entries, (index) => index >= paired && index < before.length - tail);
    if (last && after.length > before.length)
      this.#insertAfter(list, last, after.slice(paired, after.length - tail));
    return true;
  }

  #entriesOf(collection: Collection): Entry[] {
    const dashes =
      collection.srcToken?.type === 'block-seq'
        ? collection.srcToken.items.flatMap(({ start }) =>
            start.filter(({ type }) => type === 'seq-item-ind'),
          )
        : [];
    return collection.items.map((item, index) => ({
      node: isPair(item) ? item.value : item,
      start: dashes[index]?.offset ?? (isPair(item) ? (item.key as Node) : (item as Node)).range?.[0] ?? 0,
      end: this.#endOf(item),
    }));
  }

  /** After its last character, and so before any comment. */
  #endOf(item: unknown): number {
    if (isPair(item)) return this.#endOf(item.value ?? (item as Pair).key);
    if (isCollection(item) && !item.flow) return this.#endOf(item.items.at(-1));
    const [start = 0, end = 0] = (isNode(item) && item.range) || [];
    return start + this.text.slice(start, end).replace(/[\r\n]+$/, '').length;
  }

  #lineStart = (offset: number): number => this.text.slice(0, offset).lastIndexOf('\n') + 1;
  #lineEnd = (offset: number): number => offset + this.text.slice(offset).search(/\r?\n|$/);
  #startsLine = ({ start }: Entry): boolean => !this.text.slice(this.#lineStart(start), start).trim();
  #indentOf = ({ start }: Entry): string => ' '.repeat(start - this.#lineStart(start));

  /** `entries` is a mapping or a list, and is written without its brackets, lined up with `beside`. */
  #written({ flow }: Collection, beside: Entry, entries: Json): string {
    const indent = this.#indentOf(beside);
    if (!flow)
      return toYaml(entries)
        .slice(0, -1)
        .replace(/\n(?=.)/g, `\n${indent}`);
    if (!this.#startsLine(beside)) return stringifyJson(entries).slice(1, -1);
    return stringifyJson(entries, 2).slice(4, -2).replaceAll('\n  ', `\n${indent}`);
  }

  #replace(collection: Collection, entry: Entry, entries: Json): void {
    const end = collection.flow ? entry.end : this.#lineEnd(entry.end);
    const comment = this.text.slice(entry.end, end).replace(/^#/, ' #');
    const text = this.#written(collection, entry, entries).replace(/(?=\n)|$/, () => comment);
    this.#splices.push({ start: entry.start, end, text });
  }

  #insertAfter(collection: Collection, entry: Entry, entries: Json): void {
    const start = collection.flow ? entry.end : this.#lineEnd(entry.end);
    const gap = collection.flow && !this.#startsLine(entry) ? ' ' : `\n${this.#indentOf(entry)}`;
    const text = (collection.flow ? ',' : '') + gap + this.#written(collection, entry, entries);
    this.#splices.push({ start, end: start, text });
  }

  #remove({ flow }: Collection, entries: readonly Entry[], isRemoved: (index: number) => boolean): void {
    const firstKept = entries.findIndex((_entry, index) => !isRemoved(index));
    for (const [index, entry] of entries.entries()) {
      if (!isRemoved(index)) continue;
      const [start, end] = !flow
        ? [this.#startsLine(entry) ? this.#breakBefore(entry) : entry.start, this.#lineEnd(entry.end)]
        : index < firstKept
          ? [entry.start, (entries[index + 1] as Entry).start]
          : [(entries[index - 1] as Entry).end, entry.end];
      this.#splices.push({ start, end, text: '' });
    }
  }

  #breakBefore({ start }: Entry): number {
    const line = this.#lineStart(start);
    return Math.max(line - (this.text[line - 2] === '\r' ? 2 : 1), 0);
  }
}
