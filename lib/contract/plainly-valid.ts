import { asObject, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';

const ANNOTATIONS = new Set(['description', 'title', 'default', 'examples', '$schema', '$comment']);

function hasType(value: Json, type: Json | undefined): boolean {
  if (isList(type)) return type.some((one) => hasType(value, one));
  if (type === 'integer') return Number.isInteger(value);
  return type === (value === null ? 'null' : isList(value) ? 'array' : typeof value);
}

/**
 * Whether a value satisfies a schema that has only the commonest keywords. `false` means only that the real
 * validator must be asked, which is too slow for every call of a long history at every keystroke.
 */
export function isPlainlyValid(schema: Json | undefined, value: Json): boolean {
  if (!isObject(schema)) return schema === true;
  for (const key in schema) if (!meets(key, schema[key], value, schema.properties)) return false;
  return true;
}

function meets(
  keyword: string,
  operand: Json | undefined,
  value: Json,
  properties: Json | undefined,
): boolean {
  switch (keyword) {
    case 'type':
      return hasType(value, operand);
    case 'enum':
      return isList(operand) && operand.includes(value);
    case 'minimum':
      return typeof value !== 'number' || (typeof operand === 'number' && value >= operand);
    case 'maximum':
      return typeof value !== 'number' || (typeof operand === 'number' && value <= operand);
    case 'anyOf':
      return isList(operand) && operand.some((branch) => isPlainlyValid(branch, value));
    case 'items':
      return !isList(value) || value.every((item) => isPlainlyValid(operand, item));
    case 'required':
      return !isObject(value) || (isList(operand) && hasAll(value, operand));
    case 'properties':
      return !isObject(value) || (isObject(operand) && fieldsMeet(value, operand, true));
    case 'additionalProperties':
      return !isObject(value) || fieldsMeet(value, asObject(properties), operand);
    default:
      return ANNOTATIONS.has(keyword);
  }
}

function hasAll(value: JsonObject, names: readonly Json[]): boolean {
  for (const name of names) if (typeof name !== 'string' || !Object.hasOwn(value, name)) return false;
  return true;
}

function fieldsMeet(value: JsonObject, properties: JsonObject, others: Json | undefined): boolean {
  for (const name in value) {
    if (!isPlainlyValid(Object.hasOwn(properties, name) ? properties[name] : others, value[name] ?? null))
      return false;
  }
  return true;
}
