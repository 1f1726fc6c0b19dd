import { resolveRef } from '@/lib/contract/schemas';
import { asList, asNumber, asObject, asString, isList } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { propertiesOf, schemaMismatches } from '@/lib/protocol/schema';
import { findValue, takesProse, type Clues, type Parameter } from './clues';
import { factFor } from './facts';
import { generateInput } from './generate';
import { TODAY } from './quantities';
import { DESCRIPTION_CHARACTERS_READ } from './relevance';

export interface FilledInput {
  readonly input: JsonObject;
  /** The required parameters for which the conversation holds no value. */
  readonly guessed: readonly string[];
}

const DEEPEST = 5;
const MOST_SIBLINGS = 12;
/** A schema that requires itself has no end. */
const MOST_VALUES = 300;

const SAMPLES: readonly (readonly [RegExp, readonly string[]])[] = [
  [/date-time/, [`${TODAY}T09:00:00Z`]],
  [/date/, [TODAY]],
  [/mail|^to /, ['sam@example.com', 'kim@example.com']],
  [/url|uri/, ['https://example.com/', 'https://example.org/']],
  [/time\b/, ['09:00']],
  [/zone/, ['Europe/Paris', 'Asia/Tokyo']],
  [/city|location|place|origin|destination/, ['Paris', 'Tokyo', 'Lima']],
  [/path|file/, ['notes.txt', 'todo.txt']],
  [/id\b/, ['1001', '1002', '1003']],
  [/./, ['example', 'another example']],
];

/** Input that fits the schema: from the conversation where it can be, else from the schema's own hints. */
export function fillInput(root: JsonObject, clues: Clues, seed: number): FilledInput {
  const guessed: string[] = [];
  let values = 0;

  function fillObject(schema: JsonObject, depth: number): JsonObject {
    const required = asList(schema.required).map(asString);
    const names = [...new Set([...required, ...Object.keys(propertiesOf(schema))])];
    const parameters = names.map((name) => ({
      name,
      schema: resolve(root, propertiesOf(schema)[name]),
      isRequired: required.includes(name),
      siblings: names.slice(0, MOST_SIBLINGS).filter((other) => other !== name),
    }));
    // Where nothing is required, the first parameter is still what the tool is about.
    const main = required.length === 0 && depth === 0 ? names[0] : undefined;
    const quotes = clues.near.filter(({ kind }) => kind === 'quoted').length;
    const proseFirst =
      quotes === 1 ? parameters.toSorted((a, b) => +takesProse(b) - +takesProse(a)) : parameters;
    const filled = new Map(
      proseFirst.map((parameter) => [
        parameter.name,
        parameter.name === main ? find({ ...parameter, isRequired: true }) : fill(parameter, depth + 1),
      ]),
    );
    const fields = names.map((name) => [name, filled.get(name)] as const);
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }

  function find(parameter: Parameter): Json | undefined {
    const { schema } = parameter;
    if (schema.type === 'object') return undefined;
    if (schema.type !== 'array') return findValue(parameter, clues);
    const item = { ...parameter, schema: resolve(root, schema.items) };
    if (item.schema.type === 'object' || item.schema.type === 'array') return undefined;
    const known = parameter.isRequired ? factFor(parameter.name, clues.situation.calls) : undefined;
    if (isList(known)) return known;
    const items = new Set<Json>();
    const listed = { ...clues, far: [], near: clues.near.filter(({ list }) => list) };
    let value = findValue(item, listed.near.length > 0 ? listed : clues);
    for (; value !== undefined && !items.has(value); value = findValue(item, listed)) items.add(value);
    return items.size > 0 ? [...items].flat() : undefined;
  }

  function fill(parameter: Parameter, depth: number): Json | undefined {
    const { name, schema, isRequired } = parameter;
    if (++values > MOST_VALUES) return undefined;
    const found = find(parameter);
    if (!isRequired || schema.const !== undefined) return isRequired ? schema.const : found;
    if (found !== undefined || depth > DEEPEST) return found;
    if (schema.type === 'object') return fillObject(schema, depth);
    if (schema.type === 'array') {
      return [fill({ ...parameter, schema: resolve(root, schema.items) }, depth + 1) ?? null];
    }
    guessed.push(name);
    return sample(parameter, seed + guessed.length - 1);
  }

  const input = fillObject(resolve(root, root), 0);
  return { input: values > MOST_VALUES ? input : mend(root, input, seed), guessed };
}

/** One plain schema: a local `$ref` followed, and of several alternatives the first that is not null. */
function resolve(root: JsonObject, value: Json | undefined, depth = 0): JsonObject {
  const { $ref, anyOf, oneOf, allOf, ...schema } = asObject(value);
  const target = resolveRef(root, $ref);
  const inner = target ?? asList(anyOf ?? oneOf ?? allOf).find((option) => asObject(option).type !== 'null');
  if (inner !== undefined && depth < DEEPEST) return { ...resolve(root, inner, depth + 1), ...schema };
  const type = isList(schema.type) ? schema.type.find((option) => option !== 'null') : schema.type;
  return { ...schema, type: type ?? (schema.properties ? 'object' : undefined) };
}

function sample({ name, schema }: Parameter, seed: number): Json {
  const pick = (options: readonly Json[]): Json | undefined => options[Math.abs(seed) % options.length];
  const hinted = schema.default ?? pick(asList(schema.examples)) ?? pick(asList(schema.enum));
  if (hinted !== undefined) return hinted;
  if (schema.type === 'boolean') return false;
  if (schema.type === 'number' || schema.type === 'integer') {
    return Math.max(asNumber(schema.minimum), 1) + (Math.abs(seed) % 3);
  }
  const shown = /(?:e\.g\.|such as|for example)[,:]?\s*["'`]?([^"'`,)]*[^"'`,).\s])/i;
  const hint = `${name} ${asString(schema.format)}`.toLowerCase();
  const samples = SAMPLES.find(([pattern]) => pattern.test(hint))?.[1] ?? [];
  return (
    (seed === 0
      ? shown.exec(asString(schema.description).slice(0, DESCRIPTION_CHARACTERS_READ))?.[1]
      : undefined) ??
    pick(samples) ??
    ''
  );
}

/** Replaces the fields that break the schema with generated ones, or failing that the whole input. */
function mend(schema: JsonObject, input: JsonObject, seed: number): JsonObject {
  const faults = schemaMismatches(schema, input) ?? [];
  if (faults.length === 0) return input;
  const broken = new Set(faults.map(({ path }) => path.split('.')[0]));
  const sound = Object.fromEntries(Object.entries(input).filter(([name]) => !broken.has(name)));
  const generated = generateInput(schema, seed);
  const candidates = [sound, { ...generated, ...sound }, generated];
  return candidates.find((candidate) => schemaMismatches(schema, candidate)?.length === 0) ?? input;
}
