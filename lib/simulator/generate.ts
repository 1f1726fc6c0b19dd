import type { AST } from '@eslint-community/regexpp';
import { generateSync, type JsonSchema } from 'json-schema-faker';
import { resolveRef } from '@/lib/contract/schemas';
import { asList, asNumber, asObject, asString, isObject, stringifyJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { Budget } from '@/lib/protocol/validation/budget';
import { parsePattern } from '@/lib/protocol/validation/pattern';
import { TODAY } from './quantities';

/** About the characters and values that the generator may be asked for. */
const MOST_GENERATED = 30_000;
/** How far past its minimum the generator takes a list, or a repetition that has no end. */
const SLACK = 5;
// prettier-ignore
const COPIED = new Set([
  'type', 'const', 'enum', 'format', 'pattern', 'required', 'uniqueItems', 'minItems', 'minLength', 'minProperties',
  'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf',
]);

/** Random input that is likely to fit the schema. Empty where the schema asks for too much, or contradicts itself. */
export function generateInput(schema: JsonObject, seed: number): JsonObject {
  try {
    const options = { seed: seed + 1, optionalsProbability: 0, maxDateTime: `${TODAY}T00:00:00Z` };
    const value = generateSync(JSON.parse(stringifyJson(finite(schema))) as JsonSchema, options);
    return isObject(value) ? value : {};
  } catch {
    // The call goes out as it is, and the checker says so.
    return {};
  }
}

/**
 * The generator cannot be interrupted, so it gets only a part of the schema whose cost is known: no references, no
 * optional fields, and no keyword that it meets by trial and error. Throws where even that is too much.
 */
function finite(root: JsonObject): JsonObject | undefined {
  const budget = new Budget(MOST_GENERATED);

  /** Undefined where the schema contains itself. `copies` is how many values it will be asked for. */
  function part(given: Json | undefined, copies: number, trail: readonly Json[]): JsonObject | undefined {
    const schema = asObject(given);
    if (isObject(given) && trail.includes(given)) return undefined;
    const inner = (child: Json | undefined, times = 1): JsonObject | undefined =>
      part(child, copies * times, [...trail, schema]);
    const atLeast = (keyword: string): number => Math.max(0, Number(schema[keyword]) || 0);
    const atMost = (keyword: string, enough: number): number | undefined =>
      schema[keyword] === undefined ? undefined : Math.min(asNumber(schema[keyword]), enough);
    const patternSize = schema.pattern === undefined ? 0 : sizeOf(parsePattern(asString(schema.pattern)));
    const size = 1 + atLeast('minLength') + atLeast('minItems') + atLeast('minProperties') + patternSize;
    budget.spend(copies * size + trail.length + asList(schema.enum).length / 16);

    const required = asList(schema.required).map(asString);
    const fields = required.map((name) => [name, inner(asObject(schema.properties)[name])] as const);
    const options = asList(schema.anyOf ?? schema.oneOf).map((option) => inner(option));
    const target = resolveRef(root, schema.$ref);
    const parts = [...asList(schema.allOf), ...(target ? [target] : [])].map((each) => inner(each));
    const length = (atLeast('minItems') + SLACK) * (schema.uniqueItems ? SLACK : 1);
    const items = schema.items === undefined ? undefined : inner(schema.items, length);
    const isEndless =
      [...fields.map(([, field]) => field), ...parts].includes(undefined) ||
      (options.length > 0 && !options.some(isObject));
    if (isEndless) return undefined;
    return {
      ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => COPIED.has(keyword))),
      properties: fields.length > 0 ? Object.fromEntries(fields) : undefined,
      anyOf: options.length > 0 ? options.filter(isObject) : undefined,
      allOf: parts.length > 0 ? parts.filter(isObject) : undefined,
      prefixItems: schema.prefixItems && asList(schema.prefixItems).map((item) => inner(item) ?? {}),
      items,
      maxItems: schema.items && !items ? 0 : atMost('maxItems', atLeast('minItems') + SLACK),
      maxLength: atMost('maxLength', atLeast('minLength') + patternSize + 40),
    };
  }

  return part(root, 1, []);
}

/** The most work that one text for a pattern can take. The generator spells out each range. */
function sizeOf(node: AST.Node): number {
  const total = (nodes: readonly AST.Node[]): number => nodes.reduce((sum, each) => sum + sizeOf(each), 0);
  if ('alternatives' in node) return 1 + total(node.alternatives);
  if (node.type === 'Alternative') return total(node.elements);
  if (node.type === 'CharacterClass') return 1 + total(node.elements) / 100;
  if (node.type === 'CharacterClassRange') return node.max.value - node.min.value;
  if (node.type !== 'Quantifier') return 1;
  return sizeOf(node.element) * (node.max === Infinity ? node.min + SLACK : node.max);
}
