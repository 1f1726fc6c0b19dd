import { isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { jsonTypeOf } from '@/lib/protocol/json-types';

const STRING_OR_FLOAT =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?<![\w.])(\d+(?:\.\d*(?:e[+-]?\d+)?|e[+-]?\d+))(?![\w.])/gi;

/** Once parsed, `10.0` is an integer. For an example's text, of which only the types matter, it gets a fraction. */
export const withFloatsKept = (text: string): string =>
  text.replace(STRING_OR_FLOAT, (token, float?: string) => (float ? '0.5' : token));

/** A JSON Schema that all these examples fit. A property is required where every example has it. */
export function inferSchema(examples: readonly Json[]): JsonObject {
  const types = new Set(examples.map(jsonTypeOf));
  if (types.has('number')) types.delete('integer');
  if (types.size === 0) return {};
  const objects = examples.filter(isObject);
  const items = examples.filter(isList).flat();
  const fields = new Map<string, Json[]>();
  for (const [key, value] of objects.flatMap((object) => Object.entries(object))) {
    if (!fields.has(key)) fields.set(key, []);
    fields.get(key)?.push(value ?? null);
  }
  const required = [...fields].filter(([, values]) => values.length === objects.length).map(([key]) => key);
  return {
    type: types.size === 1 ? [...types][0] : [...types],
    ...(objects.length > 0 && {
      properties: Object.fromEntries([...fields].map(([key, values]) => [key, inferSchema(values)])),
    }),
    ...(required.length > 0 && { required }),
    ...(types.has('array') && { items: inferSchema(items) }),
  };
}
