import {
  asObject,
  asString,
  isList,
  isObject,
  stringifyJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { isCustomTool } from '@/lib/protocol/tools';
import { remove, set, type Edit } from './edits';
import { valueAt, type Path } from './path';

export interface Subschema {
  readonly schema: Json | undefined;
  /** From the root of the request. */
  readonly path: Path;
}

export const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
export const SCHEMA_LISTS = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
// prettier-ignore
export const SINGLE_SCHEMAS = [
  'items', 'additionalProperties', 'unevaluatedProperties', 'unevaluatedItems', 'propertyNames', 'contains',
  'not', 'if', 'then', 'else',
];

/** Deeper schemas are left unread: each level costs a longer path. */
const MAX_DEPTH = 200;

/** A schema and all the schemas within it, each before its own. A property named `type` is not a keyword. */
export function subschemas(root: Json | undefined, path: Path): Subschema[] {
  const found: Subschema[] = [{ schema: root, path }];
  for (const { schema, path: at } of found) {
    if (!isObject(schema) || at.length > MAX_DEPTH) continue;
    for (const [key, value] of Object.entries(schema)) {
      if (isObject(value) && SCHEMA_MAPS.includes(key)) {
        for (const name in value) found.push({ schema: value[name], path: [...at, key, name] });
      } else if (isList(value) && SCHEMA_LISTS.includes(key)) {
        value.forEach((item, index) => found.push({ schema: item, path: [...at, key, index] }));
      } else if (isObject(value) && SINGLE_SCHEMAS.includes(key))
        found.push({ schema: value, path: [...at, key] });
    }
  }
  return found;
}

/** The schema of a tool that the user defines. */
export function inputSchemaOf(definition: Json | undefined): JsonObject | undefined {
  const schema = asObject(definition).input_schema;
  return isCustomTool(definition) && isObject(schema) ? schema : undefined;
}

export const ROOT_COMBINATORS = ['oneOf', 'anyOf', 'allOf'];

/** The API looks no further into a schema whose root it refuses. */
export const hasSoundRoot = (schema: JsonObject): boolean =>
  schema.type === 'object' && !ROOT_COMBINATORS.some((key) => schema[key] !== undefined);

export function outputFormats(params: JsonObject): { path: Path; format: JsonObject }[] {
  return [['output_config', 'format'], ['output_format']].flatMap((path) => {
    const format = valueAt(params, path);
    return isObject(format) ? [{ path, format }] : [];
  });
}

/** What a local `$ref` points at. */
export function resolveRef(root: Json, ref: Json | undefined): Json | undefined {
  if (typeof ref !== 'string' || !/^#(\/|$)/.test(ref)) return undefined;
  const steps = ref
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return steps.reduce<Json | undefined>(
    (value, step) => (isList(value) ? value[Number(step)] : asObject(value)[step]),
    root,
  );
}

/** The first schema whose `$ref` leads back to itself. */
export function circularRef(root: JsonObject, path: Path): Subschema | undefined {
  const settled = new Set<Json>();
  const search = (schema: Json, trail: readonly Json[]): Json | undefined => {
    if (settled.has(schema) || trail.length > MAX_DEPTH) return undefined;
    const { $defs, definitions, ...body } = asObject(schema);
    for (const { schema: inner } of subschemas(body, [])) {
      const target = resolveRef(root, asObject(inner).$ref);
      if (!isObject(target)) continue;
      const culprit =
        target === schema || trail.includes(target)
          ? inner === body
            ? schema
            : inner
          : search(target, [...trail, schema]);
      if (culprit) return culprit;
    }
    settled.add(schema);
    return undefined;
  };
  const culprit = search(root, []);
  return culprit ? subschemas(root, path).find(({ schema }) => schema === culprit) : undefined;
}

/** The model still reads a constraint that the API will not enforce. */
export function describing(schema: JsonObject, keys: readonly string[]): string {
  const constraints = keys.map((key) => `${key}: ${stringifyJson(schema[key])}`).join(', ');
  return `${asString(schema.description)} (${constraints})`.trim();
}

export const moveToDescription = (schema: JsonObject, path: Path, keys: readonly string[]): Edit[] => [
  ...keys.map((key) => remove([...path, key])),
  set([...path, 'description'], describing(schema, keys)),
];
