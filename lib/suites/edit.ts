// Changes a suite's text only where its value changed, so that comments, order and layout stay as they were written.
import {
  COLLECTION_STYLE,
  CORE_SCHEMA,
  mapTag,
  mergeTag,
  present,
  SCALAR_STYLE,
  seqTag,
  strTag,
  type Node,
} from 'js-yaml';
import { readYaml } from '@/lib/formats/pasted/yaml';
import {
  asList,
  asObject,
  isList,
  isObject,
  keysOf,
  sameJson,
  stringifyJson,
  textOrJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { outlineOfYaml, type Collection, type Entry, type Written } from './lines';

/** A list or a mapping up to this long goes on one line. */
const ONE_LINE = 72;

const STYLE = {
  schema: CORE_SCHEMA.withTags(mergeTag),
  lineWidth: -1,
  quoteStyle: 'double',
  flowBracketPadding: true,
} as const;

export const toYaml = (value: Json): string =>
  present([{ contents: nodeOf(value, 0), directives: [] }], STYLE);

function nodeOf(value: Json, depth: number): Node {
  if (!isList(value) && !isObject(value)) return scalarOf(value);
  // The top two levels stay open, since they are what later edits add to.
  const line = depth >= 2 && !isCase(asObject(value)) && stringifyJson(value);
  const fits = line && line.length <= ONE_LINE && !line.includes('\\n');
  const form = { style: fits ? COLLECTION_STYLE.FLOW : COLLECTION_STYLE.BLOCK, tagged: false };
  const inner = (item: Json = null): Node => nodeOf(item, depth + 1);
  if (isList(value)) return { ...form, kind: 'sequence', tag: seqTag.tagName, items: value.map(inner) };
  const items = keysOf(value).flatMap((key) =>
    value[key] === undefined ? [] : { key: scalarOf(key), value: inner(value[key]) },
  );
  return { ...form, kind: 'mapping', tag: mapTag.tagName, items };
}

function scalarOf(value: Json): Node {
  const text = textOrJson(value);
  const { tagName: tag } =
    typeof value === 'string' ? strTag : STYLE.schema.resolveImplicitScalarTag(text).tag;
  // As a block, it would take in the blank lines that follow it.
  const style = /^\s|\n\s*\n$/.test(text) ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.PLAIN;
  return { kind: 'scalar', tag, tagged: false, style, value: text };
}

const isCase = ({ prompt, name }: JsonObject): boolean => prompt !== undefined && name !== undefined;

export const valueOfText = (text: string): JsonObject => asObject(readYaml(text)[0]);

/** The text of YAML or JSON whose value is what `change` makes of the present one. */
export function rewrite(text: string, change: (value: JsonObject) => JsonObject): string {
  const before = valueOfText(text);
  const after = change(before);
  const editor = new Editor(text);
  const edited = editor.changeWithin(outlineOfYaml(text), before, after) ? editor.result() : toYaml(after);
  if (sameJson(valueOfText(edited), after)) return edited;
  throw new Error(
    'That change would alter another part of the suite too, as through a YAML anchor. Make it in the text.',
  );
}

/** A key such as `1.0` is read as a value first, and so becomes "1". */
const keyIn = (object: JsonObject, written: string): string =>
  written === '<<' || Object.hasOwn(object, written) ? written : keysOf(valueOfText(`${written}: 0`)).join();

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
  changeWithin(node: Written, before: Json | undefined, after: Json | undefined): boolean {
    if (sameJson(before, after)) return true;
    if (typeof node !== 'object') return false;
    if (!node.isList) return isObject(after) && this.#changeMapping(node, asObject(before), after);
    return isList(after) && this.#changeList(node, asList(before), after);
  }

  #changeMapping(map: Collection, before: JsonObject, after: JsonObject): boolean {
    const { entries } = map;
    const keys = entries.map(({ key }) => keyIn(before, String(key)));
    const isKept = (key: string): boolean => key === '<<' || after[key] !== undefined;
    if (!keys.some(isKept)) return false;
    for (const [index, key] of keys.entries()) {
      const entry = entries[index] as Entry;
      if (isKept(key) && !this.changeWithin(entry.value, before[key], after[key]))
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

  #changeList(list: Collection, before: readonly Json[], after: readonly Json[]): boolean {
    if (before.length === 0 || after.length === 0) return false;
    const { entries } = list;
    const head = commonPrefixLength(before, after, sameJson);
    const tail = commonPrefixLength(before.slice(head).reverse(), after.slice(head).reverse(), sameJson);
    // Items up to here keep their places. What follows was removed or is new, but for the tail.
    const paired = Math.min(before.length, after.length) - tail;
    const last = entries[paired - 1];
    if (after.length > before.length && !last) return false;
    for (let index = head; index < paired; index++) {
      const entry = entries[index] as Entry;
      if (!this.changeWithin(entry.value, before[index], after[index]))
        this.#replace(list, entry, after.slice(index, index + 1));
    }
    this.#remove(list, entries, (index) => index >= paired && index < before.length - tail);
    if (last && after.length > before.length)
      this.#insertAfter(list, last, after.slice(paired, after.length - tail));
    return true;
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
