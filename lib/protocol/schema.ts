import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { isObject, stringifyJson, type Json } from './json';

export interface SchemaMismatch {
  /** Dotted, from the root of the value; empty for the root itself. */
  readonly path: string;
  readonly message: string;
}

const validators = new WeakMap<object, Validator>();

/** The validator changes the schemas that it is given, and knows no bigint. */
const plainCopy = (value: Json): unknown => JSON.parse(stringifyJson(value));

/** How a value breaks a JSON Schema. Undefined where the schema itself cannot be used. */
export function schemaMismatches(schema: Json | undefined, value: Json): SchemaMismatch[] | undefined {
  if (!isObject(schema)) return undefined;
  try {
    const validator = validators.get(schema) ?? new Validator(plainCopy(schema) as Schema, '2020-12', false);
    validators.set(schema, validator);
    return causes(validator.validate(plainCopy(value)).errors);
  } catch {
    return undefined;
  }
}

const WRAPPERS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false']);
const ALTERNATIVE = /\/(anyOf|oneOf)\/\d+/;

/** The validator reports every keyword on the way down to a fault. Only the fault is of use. */
function causes(errors: OutputUnit[]): SchemaMismatch[] {
  const faults = errors.filter(
    ({ keyword, keywordLocation }) => !WRAPPERS.has(keyword) && !ALTERNATIVE.test(keywordLocation),
  );
  return (faults.length > 0 ? faults : errors).map(({ instanceLocation, error }) => ({
    path: decodeURI(instanceLocation).split('/').slice(1).join('.'),
    message: error,
  }));
}
