import {
  asList,
  asObject,
  isList,
  isObject,
  stringifyJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { isNumber } from '@/lib/protocol/validation/assertions';
import { insert, remove, rename, set, type Fix } from '../edits';
import { schema as exampleSchema, tool } from '../examples';
import { dropField, replaceWith, setField } from '../fixes';
import { isWithin, type Path } from '../path';
import { apiPath, kindOfValue } from '../phrases';
import type { RuleFinding, Rule } from '../rule';
import {
  inputSchemaOf,
  SCHEMA_LISTS,
  SCHEMA_MAPS,
  SINGLE_SCHEMAS,
  subschemas,
  type Subschema,
} from '../schemas';

const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
// prettier-ignore
const TYPE_SYNONYMS = new Map([
  ['str', 'string'], ['text', 'string'], ['int', 'integer'], ['float', 'number'], ['double', 'number'],
  ['bool', 'boolean'], ['dict', 'object'], ['list', 'array'], ['none', 'null'],
]);

type Test = (value: Json) => boolean;
const isString: Test = (value) => typeof value === 'string';
const isCount: Test = (value) => isNumber(value) && Number.isInteger(Number(value)) && Number(value) >= 0;
const isSchema: Test = (value) => isObject(value) || typeof value === 'boolean';
const isTypeName: Test = (value) => TYPES.some((type) => type === value);
const isSetOf = (test: Test, value: Json): boolean =>
  isList(value) && value.every(test) && new Set(value).size === value.length;

/** The 2020-12 metaschema, as a table: a validator names the failed branch of a keyword, not the slip behind it. */
const EXPECTATIONS: [keywords: string[], expected: string, test: Test][] = [
  [
    ['type'],
    `one of ${TYPES.join(', ')}, or a list of them`,
    (value) => isTypeName(value) || (isSetOf(isTypeName, value) && asList(value).length > 0),
  ],
  [['required'], 'a list of distinct property names', (value) => isSetOf(isString, value)],
  [['enum', 'examples'], 'a list', isList],
  [['title', 'description', 'pattern', 'format', '$ref', '$id', '$schema', '$comment'], 'a string', isString],
  [['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], 'a number', isNumber],
  [['multipleOf'], 'a number above 0', (value) => isNumber(value) && Number(value) > 0],
  [
    ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
    'a whole number',
    isCount,
  ],
  [
    ['uniqueItems', 'deprecated', 'readOnly', 'writeOnly'],
    'a boolean',
    (value) => typeof value === 'boolean',
  ],
  [SCHEMA_MAPS, 'an object', isObject],
  [SCHEMA_LISTS, 'a list of one schema or more', (value) => asList(value).length > 0],
  [SINGLE_SCHEMAS, 'one schema', isSchema],
];
const KEYWORDS = new Map(
  EXPECTATIONS.flatMap(([keywords, expected, test]) => keywords.map((key) => [key, { expected, test }])),
);

export const schemaSyntax: Rule = {
  id: 'schema-syntax',
  severity: 'error',
  summary: 'An `input_schema` is valid JSON Schema, draft 2020-12.',
  cause:
    'The schema uses a language’s own type names, or an older draft: `required: true` on a property, a list under `items`, a boolean `exclusiveMinimum`.',
  wording: ['JSON schema is invalid'],
  example: { tools: [tool({ input_schema: exampleSchema({ properties: { city: { type: 'str' } } }) })] },

  tool(definition, path) {
    const root = inputSchemaOf(definition);
    if (!root) return undefined;
    const apiError = `${apiPath(path, 'custom', 'input_schema')}: JSON schema is invalid. It must match JSON Schema draft 2020-12`;
    return syntaxFaultsIn(root, [...path, 'input_schema']).map((fault) => ({ ...fault, apiError }));
  },
};

export function syntaxFaultsIn(root: JsonObject, path: Path): RuleFinding[] {
  const all = subschemas(root, path);
  return all.flatMap((subschema) => faultsIn(subschema, all));
}

function faultsIn({ schema = null, path }: Subschema, all: readonly Subschema[]): RuleFinding[] {
  if (!isSchema(schema)) {
    const type = typeNamed(schema);
    return [
      {
        path,
        message: `This is ${kindOfValue(schema)}, where a schema belongs.`,
        fix: () => setField(path, type ? { type } : {}),
      },
    ];
  }
  return Object.entries(asObject(schema)).flatMap(([key, value]) => {
    const keyword = KEYWORDS.get(key);
    const isRoot = schema === all[0]?.schema;
    if (!keyword || value === undefined || (isRoot && key === 'type') || keyword.test(value)) return [];
    const isAllowedBySdk = isRoot && value === null && (key === 'properties' || key === 'required');
    return {
      path: [...path, key],
      severity: isAllowedBySdk ? 'warning' : 'error',
      message: `\`${key}\` is \`${stringifyJson(value).slice(0, 60)}\`. It must be ${keyword.expected}.`,
      fix: () => mend(asObject(schema), path, key, all) ?? dropField([...path, key]),
    };
  });
}

function typeNamed(value: Json): string | undefined {
  const name = value === null ? 'null' : typeof value === 'string' ? value.toLowerCase() : '';
  return TYPES.includes(name) ? name : TYPE_SYNONYMS.get(name);
}

function mend(schema: JsonObject, owner: Path, key: string, all: readonly Subschema[]): Fix | undefined {
  const value = schema[key] ?? null;
  const path = [...owner, key];
  if (value === null) return undefined;
  if (key === 'type') {
    const types = [...new Set([value].flat().flatMap((name) => typeNamed(name) ?? []))];
    return types.length > 0 ? setField(path, isList(value) ? types : (types[0] ?? null)) : undefined;
  }
  if (key === 'required' && value === true && owner.at(-2) === 'properties') {
    const parent = all.find((other) => other.path.length === owner.length - 2 && isWithin(owner, other.path));
    const required = asList(asObject(parent?.schema).required);
    const names = [String(owner.at(-1))].filter((name) => !required.includes(name));
    return {
      title: 'List the property in its object’s `required`',
      edits: [remove(path), insert([...owner.slice(0, -2), 'required', required.length], names)],
    };
  }
  if (key === 'required' && typeof value !== 'boolean')
    return setField(path, [...new Set([value].flat().filter(isString))]);
  if (key === 'items' && asList(value).length > 0)
    return { title: 'Rename `items` to `prefixItems`', edits: [rename(path, 'prefixItems')] };
  const bound = key.replace('exclusiveM', 'm');
  if (value === true && bound !== key && schema[bound] !== undefined) {
    return {
      title: `Put the bound in \`${key}\``,
      edits: [set(path, schema[bound]), remove([...owner, bound])],
    };
  }
  if (SCHEMA_MAPS.includes(key) && isList(value) && value.length === 0)
    return replaceWith('Make it `{}`', path, {});
  const number = typeof value === 'string' && value.trim() ? Number(value) : NaN;
  return Number.isFinite(number) && KEYWORDS.get(key)?.test(number) ? setField(path, number) : undefined;
}
