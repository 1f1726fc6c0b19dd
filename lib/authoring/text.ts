import { findNodeAtLocation, parse, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { blankMcpTokens } from '@/lib/protocol/credentials';
import { isList, isObject, sameJson, stringifyJson, tryParseJson, type Json } from '@/lib/protocol/json';

/** About what fits on a line of the set-up pane. */
const LINE_WIDTH = 44;

/** Indented JSON in which a short list or object stays on one line. */
export function layOut(value: Json, margin = '', keyWidth = 0): string {
  if (!isList(value) && !isObject(value)) return stringifyJson(value);
  const inner = `${margin}  `;
  const items = isList(value)
    ? value.map((item) => layOut(item, inner))
    : Object.entries(value).flatMap(([key, item]) =>
        item === undefined ? [] : `${stringifyJson(key)}: ${layOut(item, inner, key.length + 4)}`,
      );
  const [open, close] = isList(value) ? '[]' : '{}';
  if (items.length === 0) return `${open}${close}`;
  const line = isList(value) ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
  if (margin && margin.length + keyWidth + line.length <= LINE_WIDTH && !line.includes('\n')) return line;
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${margin}${close}`;
}

/** Says why a text cannot be put in force, where it cannot. */
export type FaultFinder = (text: string) => string | undefined;

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

function syntaxFault(text: string): string | undefined {
  if (tryParseJson(text) !== undefined) return undefined;
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return 'This is not JSON.';
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
  return `Line ${lineAt(text, first.offset)}: ${cause.toLowerCase()}.`;
}

export const objectFault: FaultFinder = (text) =>
  syntaxFault(text) ?? (isObject(tryParseJson(text)) ? undefined : 'This must be one JSON object.');

/** What an editor shows: the text as typed, unless the value has since been changed from somewhere else. */
export function shownText(
  value: Json,
  draft: string | undefined,
  faultOf: FaultFinder,
): { text: string; fault?: string } {
  if (draft === undefined) return { text: layOut(value) };
  const fault = faultOf(draft);
  return { text: fault || sameJson(tryParseJson(draft), value) ? draft : layOut(value), fault };
}

/** Text in force is kept only for its layout, which is given up where it names a token. */
export function draftToStore(text: string, inForce: boolean): string | undefined {
  const blanked = blankMcpTokens(text);
  return inForce && blanked !== text ? undefined : blanked;
}

interface Place {
  readonly offset: number;
  readonly length: number;
  readonly line: number;
}

/** Finds paths in a JSON text. A missing value is placed at its nearest ancestor, and a container at its key. */
export function locator(text: string): (path: readonly (string | number)[]) => Place {
  const root = parseTree(text);
  return function locate(path): Place {
    const node = root && findNodeAtLocation(root, [...path]);
    if (!node && path.length > 0) return locate(path.slice(0, -1));
    const key = node?.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
    const { offset = 0, length = 1 } = (node?.children ? (key ?? { offset: node.offset }) : node) ?? {};
    return { offset, length, line: lineAt(text, offset) };
  };
}

const isPlainWord = (item: Json): item is string =>
  typeof item === 'string' && item !== '' && item === item.trim() && !/^\[|[,\n]/.test(item);

/** A list for a one-line field: its items between commas where that loses nothing, else JSON. */
export function listToText(list: Json | undefined, ofStrings = true): string {
  if (list === undefined) return '';
  if (!isList(list) || list.length === 0) return stringifyJson(list);
  if (ofStrings && list.every(isPlainWord)) return list.join(', ');
  return !ofStrings && list.every((item) => typeof item === 'number') ? list.join(', ') : stringifyJson(list);
}

/** Undefined for an empty field. Throws on JSON that does not parse. */
export function listFromText(text: string, ofStrings = true): Json | undefined {
  if (text.trimStart().startsWith('[')) return jsonFromText(text);
  const words = text.split(',').flatMap((word) => word.trim() || []);
  if (words.length === 0) return undefined;
  return ofStrings ? words : jsonFromText(`[${words.join()}]`);
}

/** Undefined for an empty field. Throws on JSON that does not parse. */
export function jsonFromText(text: string): Json | undefined {
  if (!text.trim()) return undefined;
  const fault = syntaxFault(text);
  if (fault) throw new Error(`Not valid JSON. ${fault}`);
  return tryParseJson(text);
}
