import { resolveRef } from '@/lib/contract/schemas';
import { asList, asObject, asString, isList, isObject, type Json } from '@/lib/protocol/json';

/** As much of a JSON Schema as a type system can say. */
export type Shape =
  | { readonly kind: 'unknown' | Primitive }
  | { readonly kind: 'constant'; readonly value: string | number | boolean | null }
  | { readonly kind: 'union'; readonly options: readonly Shape[] }
  | { readonly kind: 'list' | 'map'; readonly of: Shape }
  | { readonly kind: 'record'; readonly fields: readonly Field[] };

interface Field {
  readonly name: string;
  readonly shape: Shape;
  readonly required: boolean;
  readonly description: string;
}

const PRIMITIVES = ['string', 'integer', 'number', 'boolean', 'null'] as const;
type Primitive = (typeof PRIMITIVES)[number];

const UNKNOWN: Shape = { kind: 'unknown' };
/** References are written out in place, and a few that refer to each other could multiply without end. */
const MAX_REFERENCES = 200;

export function shapeOf(root: Json | undefined): Shape {
  let references = 0;

  function read(value: Json | undefined, within: readonly string[]): Shape {
    const schema = asObject(value);
    const { $ref: ref, type, properties, allOf } = schema;
    if (typeof ref === 'string') {
      if (!ref.startsWith('#/') || within.includes(ref) || ++references > MAX_REFERENCES) return UNKNOWN;
      return read(resolveRef(asObject(root), ref), [...within, ref]);
    }
    const constants = schema.const === undefined ? schema.enum : [schema.const];
    if (isList(constants)) return union(constants.map(constant));
    const options = isList(type)
      ? type.map((one) => ({ ...schema, type: one }))
      : (schema.anyOf ?? schema.oneOf);
    if (isList(type) || (isList(options) && !properties))
      return union(asList(options).map((option) => read(option, within)));
    if (isList(allOf) && allOf.length === 1 && !type) return read(allOf[0], within);
    if (type === 'array') return { kind: 'list', of: read(schema.items, within) };
    if (type !== 'object' && !isObject(properties))
      return { kind: PRIMITIVES.find((name) => name === type) ?? 'unknown' };

    const fields = Object.entries(asObject(properties)).map(([name, field]) => ({
      name,
      shape: read(field, within),
      required: asList(schema.required).includes(name),
      description: asString(asObject(field).description),
    }));
    return fields.length > 0
      ? { kind: 'record', fields }
      : { kind: 'map', of: read(schema.additionalProperties, within) };
  }

  return read(root, []);
}

const union = (options: readonly Shape[]): Shape =>
  options.length > 1 ? { kind: 'union', options } : (options[0] ?? UNKNOWN);

function constant(value: Json): Shape {
  if (typeof value === 'bigint') return { kind: 'integer' };
  return isList(value) || isObject(value) ? UNKNOWN : { kind: 'constant', value };
}
