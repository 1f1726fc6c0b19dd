import {
  CORE_SCHEMA,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  intCoreTag,
  loadAll,
  mapTag,
  mergeTag,
  seqTag,
  YAMLException,
} from 'js-yaml';
import { isList, isObject, type Json } from '@/lib/protocol/json';
import { documentTooLarge, MAX_DEPTH, MAX_DOCUMENT_BYTES, tooDeep, Unreadable } from '../limits';
import { integerOf } from './language';

const STANDARD = 'tag:yaml.org,2002:';
const never = (): boolean => false;

/** A language's own tags, such as `!!python/tuple`, are read as plain data. */
const foreignTags = (prefix: string): Parameters<typeof CORE_SCHEMA.withTags>[0] => [
  defineScalarTag(prefix, { matchByTagPrefix: true, resolve: (text) => text, identify: never }),
  defineSequenceTag(prefix, { ...seqTag, matchByTagPrefix: true }),
  defineMappingTag(prefix, { ...mapTag, matchByTagPrefix: true }),
];

const SCHEMA = CORE_SCHEMA.withTags(
  mergeTag,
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

export function readYaml(text: string): Json[] {
  try {
    const documents = loadAll(text, { schema: SCHEMA, json: true, maxDepth: MAX_DEPTH }) as Json[];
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
