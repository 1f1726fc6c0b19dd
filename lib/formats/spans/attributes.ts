import {
  asList,
  asObject,
  asString,
  isList,
  isObject,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { MAX_DEPTH, tooDeep } from '../limits';

/** A span's attributes, by dotted name. */
export class Attributes {
  readonly #values = new Map<string, Json>();

  /** From OTLP's list of typed values, Jaeger's list of tags, or an object that may be nested. */
  constructor(attributes: Json | undefined) {
    this.#add(isList(attributes) ? fieldsOf(attributes) : asObject(attributes), '');
  }

  /** The first of these that is set. Names below it, such as `name.0.role`, are gathered in lists and objects. */
  get(...names: readonly string[]): Json | undefined {
    for (const name of names) {
      const value = this.#values.get(name) ?? this.#gather(`${name}.`);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  #add(fields: JsonObject, prefix: string): void {
    for (const [key, value] of Object.entries(fields)) {
      if (value == null) continue;
      if (isHalfNested(value)) {
        for (const [index, item] of asList(value).entries())
          this.#add(asObject(item), `${prefix}${key}.${index}.`);
        continue;
      }
      this.#values.set(prefix + key, value);
      if (isObject(value)) this.#add(value, `${prefix}${key}.`);
    }
  }

  #gather(prefix: string): Json | undefined {
    const entries: Leaf[] = [];
    for (const [name, value] of this.#values) {
      if (name.startsWith(prefix)) entries.push({ path: name.slice(prefix.length).split('.'), value });
    }
    return entries.length > 0 ? nest(entries, 0) : undefined;
  }
}

/** Phoenix's tables nest lists, and leave the names inside them dotted. */
const isHalfNested = (value: Json): boolean =>
  /^(?:message|message_content|tool|tool_call)\./.test(Object.keys(asObject(asList(value)[0]))[0] ?? '');

interface Leaf {
  readonly path: readonly string[];
  readonly value: Json;
}

function nest(leaves: readonly Leaf[], depth: number): Json {
  if (depth > MAX_DEPTH) throw tooDeep();
  const groups = new Map<string, Leaf[]>();
  for (const leaf of leaves) {
    const key = leaf.path[depth];
    if (key === undefined) return leaf.value;
    if (!groups.get(key)?.push(leaf)) groups.set(key, [leaf]);
  }
  // An object lists its integer keys in order.
  const fields = Object.fromEntries([...groups].map(([key, group]) => [key, nest(group, depth + 1)]));
  return [...groups.keys()].every((key) => /^\d+$/.test(key)) ? Object.values(fields) : fields;
}

const fieldsOf = (pairs: readonly Json[]): JsonObject =>
  Object.fromEntries(pairs.map(asObject).map(({ key, value }) => [asString(key), plainValue(value)]));

/** OTLP wraps a value in an object whose one key names its type. */
export function plainValue(typed: Json | undefined): Json | undefined {
  if (!isObject(typed)) return typed;
  const [type = '', value] = Object.entries(typed)[0] ?? [];
  const { values } = asObject(value);
  if (type.startsWith('array')) return asList(values).map((item) => plainValue(item) ?? null);
  if (type.startsWith('kvlist')) return fieldsOf(asList(values));
  return /^int_?value$/i.test(type) ? Number(value) : /value$/i.test(type) ? value : typed;
}
