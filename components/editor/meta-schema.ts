import applicator from 'ajv/dist/refs/json-schema-2020-12/meta/applicator.json';
import content from 'ajv/dist/refs/json-schema-2020-12/meta/content.json';
import core from 'ajv/dist/refs/json-schema-2020-12/meta/core.json';
import format from 'ajv/dist/refs/json-schema-2020-12/meta/format-annotation.json';
import metaData from 'ajv/dist/refs/json-schema-2020-12/meta/meta-data.json';
import unevaluated from 'ajv/dist/refs/json-schema-2020-12/meta/unevaluated.json';
import validation from 'ajv/dist/refs/json-schema-2020-12/meta/validation.json';
import { asObject, type JsonObject } from '@/lib/protocol/json';

const VOCABULARIES = [applicator, content, core, format, metaData, unevaluated, validation];

const HELP: Readonly<Record<string, string>> = {
  type: 'The kind of value, or a list of the kinds that are allowed.',
  description: 'Claude reads this when it fills in the value. Give the meaning, the unit and an example.',
  properties: 'The schema of each named field of an object.',
  required: 'The fields that must be present. Claude may leave out the others.',
  additionalProperties:
    '`false` forbids fields that are not listed. A strict tool needs that on every object.',
  items: 'The schema of each item of an array. For a tuple, use `prefixItems`.',
  prefixItems: 'The schemas of the first items of an array, in order.',
  enum: 'The only values that are allowed.',
  const: 'The one value that is allowed.',
  default: 'What your code assumes when the value is left out. The API does not fill it in.',
  examples: 'Sample values for Claude to go by.',
  format: 'A well-known shape of string, such as `date`, `email` or `uri`.',
  pattern: 'A regular expression that must match somewhere in the string.',
  minimum: 'The lowest number allowed. A strict tool cannot use numeric bounds.',
  maximum: 'The highest number allowed. A strict tool cannot use numeric bounds.',
  minLength: 'The fewest characters allowed.',
  maxLength: 'The most characters allowed.',
  minItems: 'The fewest items allowed. A strict tool takes only 0 or 1.',
  maxItems: 'The most items allowed. A strict tool cannot use it.',
  anyOf: 'The value fits at least one of these. Not allowed at the top of `input_schema`.',
  oneOf: 'The value fits exactly one of these. Not allowed at the top of `input_schema`.',
  allOf: 'The value fits all of these. Not allowed at the top of `input_schema`.',
  $defs: 'Named schemas for `$ref` to point at.',
  $ref: 'Stands for another schema, such as `#/$defs/address`.',
};

const FORMATS = ['date-time', 'date', 'time', 'duration', 'email', 'hostname', 'uri', 'ipv4', 'ipv6', 'uuid'];

function merged(key: 'properties' | '$defs'): JsonObject {
  const parts = VOCABULARIES.flatMap((vocabulary) => Object.entries(asObject(asObject(vocabulary)[key])));
  const text = JSON.stringify(Object.fromEntries(parts));
  return JSON.parse(text.replaceAll('"$dynamicRef":"#meta"', '"$ref":"#"')) as JsonObject;
}

/** Draft 2020-12 as one schema with plain references: Monaco does not follow `$dynamicRef` into nested schemas. */
export const META_SCHEMA: JsonObject = {
  type: ['object', 'boolean'],
  $defs: merged('$defs'),
  properties: Object.fromEntries(
    Object.entries(merged('properties')).map(([keyword, schema]) => [
      keyword,
      {
        ...asObject(schema),
        markdownDescription: HELP[keyword],
        examples: keyword === 'format' ? FORMATS : undefined,
      },
    ]),
  ),
};
