import { digitsAt, isList, isObject, keysOf, stringifyJson, type Json } from '@/lib/protocol/json';

/** How a language writes data. A JSON string is a string in both, whatever it holds. */
export interface Syntax {
  readonly indent: string;
  readonly key: (key: string) => string;
  readonly constant: (value: boolean | null) => string;
}

const INLINE_WIDTH = 72;

export function literal(value: Json | undefined, syntax: Syntax, margin = ''): string {
  if (value == null || typeof value === 'boolean') return syntax.constant(value ?? null);
  if (!isList(value) && !isObject(value)) return stringifyJson(value);
  const inner = margin + syntax.indent;
  const items = isList(value)
    ? value.map((item, index) => digitsAt(value, index) ?? literal(item, syntax, inner))
    : keysOf(value).flatMap((key) =>
        value[key] === undefined
          ? []
          : `${syntax.key(key)}: ${digitsAt(value, key) ?? literal(value[key], syntax, inner)}`,
      );
  const [open, close] = isList(value) ? '[]' : '{}';
  const width = items.reduce((sum, item) => sum + item.length + 2, margin.length);
  if (width <= INLINE_WIDTH || items.length === 0) return `${open}${items.join(', ')}${close}`;
  return `${open}\n${items.map((item) => `${inner}${item},\n`).join('')}${margin}${close}`;
}

/** Names in generated code. Each is asked for once, and is ASCII and unlike the others. */
export function namer(): (text: string) => string[] {
  const taken = new Set<string>();
  return (text) => {
    const found =
      text
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? [];
    const base = /^[a-z]/.test(found[0] ?? '') ? [...found] : ['tool', ...found];
    let words = base;
    for (let copy = 2; taken.has(words.join('')); copy++) words = [...base, String(copy)];
    taken.add(words.join(''));
    return words;
  };
}

export const pascalCase = (words: readonly string[]): string =>
  words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');

/** The sections that apply, a line each. */
export const lines = (...parts: readonly (string | false | undefined)[]): string =>
  parts.filter((part) => typeof part === 'string').join('\n');
