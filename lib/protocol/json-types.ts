import { isList, stringifyJson, tryParseJson, type Json } from './json';

/** The narrowest of JSON Schema's types that a value has. */
export function jsonTypeOf(value: Json): string {
  if (value === null) return 'null';
  if (isList(value)) return 'array';
  return typeof value === 'bigint' || Number.isInteger(value) ? 'integer' : typeof value;
}

/** Whether a schema's `type`, which may be a list or absent, lets a value through. */
export function fitsType(value: Json, type: Json | undefined): boolean {
  const own = jsonTypeOf(value);
  const admits = (name: Json): boolean => name === own || (name === 'number' && own === 'integer');
  return type === undefined || (isList(type) ? type.some(admits) : admits(type));
}

/** The same value with or without its quotes, where that makes it fit the type. Otherwise it is left as it is. */
export function asType(value: Json, type: Json | undefined): Json {
  if (fitsType(value, type) || typeof value === 'object') return value;
  const respelt = typeof value === 'string' ? tryParseJson(value) : stringifyJson(value);
  return respelt !== undefined && fitsType(respelt, type) ? respelt : value;
}
