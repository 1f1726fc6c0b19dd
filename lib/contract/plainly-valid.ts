import { isList, isObject, type Json } from '@/lib/protocol/json';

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
      return (
        !isObject(value) ||
        (isList(operand) && operand.every((name) => typeof name === 'string' && Object.hasOwn(value, name)))
      );
    case 'properties':
      return (
        !isObject(value) ||
        (isObject(operand) &&
          Object.keys(value).every(
            (name) => !Object.hasOwn(operand, name) || isPlainlyValid(operand[name], value[name] ?? null),
          ))
      );
    case 'additionalProperties':
      return (
        !isObject(value) ||
        Object.keys(value).every(
          (name) =>
            (isObject(properties) && Object.hasOwn(properties, name)) ||
            isPlainlyValid(operand, value[name] ?? null),
        )
      );
    default:
      return ANNOTATIONS.has(keyword);
  }
}
