import {
  asList,
  asObject,
  isList,
  isObject,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { asType } from '@/lib/protocol/json-types';
import { propertiesOf } from '@/lib/protocol/schema';
import { unusedName } from './tool-list';

// Edits to an object's schema. Each changes only what it names, and keeps the order of keys.

const namesOf = (schema: JsonObject): string[] => Object.keys(propertiesOf(schema));

export function withProperty(schema: JsonObject, name: string, property: Json | undefined): JsonObject {
  return { ...schema, properties: withFields(asObject(schema.properties), { [name]: property }) };
}

export const isRequired = (schema: JsonObject, name: string): boolean =>
  asList(schema.required).includes(name);

export function withRequired(schema: JsonObject, name: string, required: boolean): JsonObject {
  if (isRequired(schema, name) === required) return schema;
  const others = asList(schema.required).filter((other) => other !== name);
  const names = required ? [...others, name] : others;
  return withFields(schema, { required: names.length > 0 ? names : undefined });
}

export function withNewProperty(schema: JsonObject): JsonObject {
  const name = unusedName('parameter', namesOf(schema));
  return withRequired(withProperty(schema, name, { type: 'string' }), name, true);
}

export function withoutProperty(schema: JsonObject, name: string): JsonObject {
  return withRequired(withProperty(schema, name, undefined), name, false);
}

/** Throws where the new name cannot be used. */
export function withRenamedProperty(schema: JsonObject, from: string, to: string): JsonObject {
  if (to === from) return schema;
  if (to === '') throw new Error('A parameter needs a name.');
  if (namesOf(schema).includes(to)) throw new Error(`There is already a parameter named ${to}.`);
  // JavaScript sorts such keys first, which would move the row from under the cursor.
  if (/^\d+$/.test(to) || /^\d+$/.test(from)) throw new Error('Edit a name of only digits in Definition.');
  const rename = <Name>(name: Name): Name | string => (name === from ? to : name);
  return {
    ...schema,
    properties: Object.fromEntries(
      Object.entries(propertiesOf(schema)).map(([name, property]) => [rename(name), property]),
    ),
    ...(isRequired(schema, from) && { required: asList(schema.required).map(rename) }),
  };
}

/** Adds the properties of `other` that the schema lacks. */
export function withPropertiesOf(schema: JsonObject, other: JsonObject): JsonObject {
  const known = new Set(namesOf(schema));
  return Object.entries(propertiesOf(other))
    .filter(([name]) => !known.has(name))
    .reduce<JsonObject>(
      (merged, [name, property]) =>
        withRequired(withProperty(merged, name, property), name, isRequired(other, name)),
      { type: 'object', ...schema },
    );
}

export const hasType = ({ type }: JsonObject, name: string): boolean =>
  type === name || asList(type).includes(name);

/** The values that the schema names take the new type too, where they can. Any other is left for the checker. */
export function withType(schema: JsonObject, type: Json | undefined): JsonObject {
  const one = (value?: Json): Json | undefined => (value === undefined ? value : asType(value, type));
  const each = (values?: Json): Json | undefined =>
    isList(values) ? values.map((value) => asType(value, type)) : values;
  return withFields(schema, {
    type,
    enum: each(schema.enum),
    examples: each(schema.examples),
    const: one(schema.const),
    default: one(schema.default),
  });
}

/** A strict tool must forbid unlisted fields on every object. One that says otherwise is left for the checker. */
export function withClosedObjects(schema: Json | undefined): Json | undefined {
  if (!isObject(schema)) return schema;
  const closed = Object.entries(propertiesOf(schema)).map(
    ([name, property]) => [name, withClosedObjects(property)] as const,
  );
  return withFields(schema, {
    ...(closed.length > 0 && { properties: Object.fromEntries(closed) }),
    items: withClosedObjects(schema.items),
    ...(hasType(schema, 'object') && { additionalProperties: schema.additionalProperties ?? false }),
  });
}
