import {
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  floatCoreTag,
  intCoreTag,
  loadAll,
  mapTag,
  mergeTag,
  seqTag,
  YAMLException,
} from 'js-yaml';
import {
  isList,
  isObject,
  keepDigits,
  keysOf,
  objectOf,
  textOrJson,
  type Container,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { checkCount, documentTooLarge, MAX_DEPTH, MAX_DOCUMENT_BYTES, tooDeep, Unreadable } from '../limits';
import { integerOf } from './language';

const STANDARD = 'tag:yaml.org,2002:';
const never = (): boolean => false;

/** A decimal on its way to the list or mapping that will remember its digits. */
class Decimal {
  constructor(
    readonly value: number,
    readonly text: string,
  ) {}
}

type Member = Json | Decimal;

const plain = (member: Member): Json => (member instanceof Decimal ? member.value : member);

function withDigits<Made extends Container>(made: Made, members: Iterable<[string | number, Member]>): Made {
  for (const [key, member] of members)
    if (member instanceof Decimal) keepDigits(made, String(key), member.text);
  return made;
}

const LIST = {
  create: (): Member[] => [],
  addItem: (items: Member[], item: unknown): void => void items.push(item as Member),
  finalize: (items: Member[]): Json[] => withDigits(items.map(plain), items.entries()),
  identify: never,
};

type Fields = Map<string, Member>;

const nameOf = (key: unknown): string => textOrJson(plain(key as Member));

const MAPPING = {
  create: (): Fields => new Map(),
  addPair(fields: Fields, key: unknown, value: unknown): string {
    if (typeof plain(key as Member) === 'object' && key !== null) return 'a key is a list or a mapping';
    fields.set(nameOf(key), value as Member);
    return '';
  },
  has: (fields: Fields, key: unknown): boolean => fields.has(nameOf(key)),
  finalize: (fields: Fields): JsonObject =>
    withDigits(objectOf(Array.from(fields, ([key, member]) => [key, plain(member)])), fields),
  keys: keysOf,
  get: (object: JsonObject, key: unknown): unknown => object[nameOf(key)],
  identify: never,
};

/** A language's own tags, such as `!!python/tuple`, are read as plain data. */
const foreignTags = (prefix: string): Parameters<typeof CORE_SCHEMA.withTags>[0] => [
  defineScalarTag(prefix, { matchByTagPrefix: true, resolve: (text) => text, identify: never }),
  defineSequenceTag(prefix, { ...LIST, matchByTagPrefix: true }),
  defineMappingTag(prefix, { ...MAPPING, matchByTagPrefix: true }),
];

const SCHEMA = CORE_SCHEMA.withTags(
  mergeTag,
  defineSequenceTag(seqTag.tagName, LIST),
  defineMappingTag(mapTag.tagName, MAPPING),
  defineScalarTag(floatCoreTag.tagName, {
    ...floatCoreTag,
    resolve(text, ...rest) {
      const value = floatCoreTag.resolve(text, ...rest);
      return typeof value === 'number' ? new Decimal(value, text) : value;
    },
  }),
  defineScalarTag(intCoreTag.tagName, {
    ...intCoreTag,
    resolve: (text, ...rest) => (/^-?\d+$/.test(text) ? integerOf(text) : intCoreTag.resolve(text, ...rest)),
  }),
  // As Ruby's VCR writes bytes by itself.
  [`${STANDARD}binary`, '!binary'].map((name) =>
    defineScalarTag(name, { resolve: (base64_string) => ({ base64_string }), identify: never }),
  ),
  foreignTags(`${STANDARD}python/`),
  foreignTags('!ruby/'),
);

export function readYaml(text: string, { refusesRepeatedKeys = false } = {}): Json[] {
  // Each value follows one of these. Only the parser could tell which of them lie in strings.
  const marks = /[\n,[{]|[-?] /g;
  for (let count = 1; marks.test(text); count++) checkCount('lines, commas and brackets in YAML', count);
  try {
    const documents = loadAll(text, {
      schema: SCHEMA,
      json: !refusesRepeatedKeys,
      maxDepth: MAX_DEPTH,
    }) as Json[];
    sizeOf(documents, new Map());
    return documents.filter((value) => value !== null);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new Unreadable(`This is not valid YAML: ${error.reason}.`, error.mark && error.mark.line + 1);
  }
}

/** Aliases let a small file stand for a huge or an endless one. */
function sizeOf(value: Json | undefined, known: Map<Json, number>, depth = 0): number {
  if (!isList(value) && !isObject(value)) return typeof value === 'string' ? value.length : 8;
  if (depth > MAX_DEPTH) throw tooDeep();
  const size =
    known.get(value) ??
    Object.values(value).reduce<number>((sum, item) => sum + sizeOf(item, known, depth + 1), 8);
  if (size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
  known.set(value, size);
  return size;
}
