import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Json } from './json';
import { schemaMismatches, validate } from './schema';

const names = fc.constantFrom('a', 'b', 'ab');
const { values } = fc.letrec<Record<string, Json>>((tie) => ({
  values: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 2, 1.5, '', 'a', 'ab', '😀'),
    fc.array(tie('values'), { maxLength: 3 }),
    fc.dictionary(names, tie('values'), { noNullPrototype: true }),
  ),
}));

const { schemas } = fc.letrec<Record<string, Json>>((tie) => {
  const inner = fc.oneof(
    { maxDepth: 2, depthIdentifier: 'schema' },
    fc.boolean(),
    tie('schemas'),
    tie('schemas'),
  );
  const operands = {
    type: fc.constantFrom('string', 'integer', 'number', 'object', 'array', ['null', 'boolean']),
    const: values,
    enum: fc.array(values, { minLength: 1, maxLength: 3 }),
    'minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength': fc.nat(2),
    'minItems maxItems minProperties maxProperties minContains maxContains': fc.nat(2),
    multipleOf: fc.constantFrom(0.5, 2),
    pattern: fc.constantFrom('^a', 'b$'),
    uniqueItems: fc.boolean(),
    required: fc.uniqueArray(names),
    dependentRequired: fc.dictionary(names, fc.uniqueArray(names)),
    'properties patternProperties dependentSchemas': fc.dictionary(names, inner, { maxKeys: 2 }),
    'allOf anyOf oneOf prefixItems': fc.array(inner, { minLength: 1, maxLength: 2 }),
    'not if then else items contains additionalProperties propertyNames': inner,
    'unevaluatedItems unevaluatedProperties': inner,
  };
  const entries = Object.entries(operands).flatMap(([keywords, operand]) =>
    keywords.split(' ').map((keyword) => fc.tuple(fc.constant(keyword), operand)),
  );
  return { schemas: fc.array(fc.oneof(...entries), { maxLength: 5 }).map(Object.fromEntries) };
});

test('its verdicts are those of another validator', () => {
  fc.assert(
    fc.property(schemas, fc.array(values), (shared, samples) => {
      const schema = { $defs: { shared }, $ref: '#/$defs/shared' };
      const other = new Validator(JSON.parse(JSON.stringify(schema)), '2020-12', false);
      for (const value of samples) {
        expect(schemaMismatches(schema, value)?.length === 0).toBe(other.validate(value).valid);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a mismatch names its place and what was asked for', () => {
  const schema = { properties: { items: { items: { required: ['id'], additionalProperties: false } } } };
  expect(schemaMismatches(schema, { items: [{ id: 1 }, {}] })).toEqual([
    {
      path: 'items.0.id',
      keys: ['items', 0, 'id'],
      keyword: 'false',
      message: 'The schema does not allow it.',
    },
    { path: 'items.1', keys: ['items', 1], keyword: 'required', message: 'It lacks the required "id".' },
  ]);
});

test.each<[Json, Json, boolean]>([
  [{ multipleOf: 0.01 }, 19.99, true],
  [{ multipleOf: 0.01 }, 19.991, false],
  [{ type: 'integer', maximum: 9007199254740992n }, 9007199254740993n, false],
  [{ enum: [9007199254740993n] }, 9007199254740993n, true],
  [{ $defs: { a: { $anchor: 'id', type: 'string' } }, $ref: '#id' }, 1, false],
  [{ $dynamicAnchor: 'node', type: 'array', items: { $dynamicRef: '#node' } }, [[], [1]], false],
  [{ items: [{ type: 'string' }], additionalItems: false }, ['a', 'b'], false],
  [{ format: 'date' }, '2026-02-30', false],
  [{ format: 'url' }, `http://${'a'.repeat(100)} b`, false],
  [{ format: 'constructor', properties: {} }, { constructor: 1, toString: 2 }, true],
  [{ uniqueItems: true }, Array.from({ length: 20_000 }, (_, id) => ({ id })), true],
])('case %#', (schema, value, fits) => {
  expect(schemaMismatches(schema, value)).toHaveLength(fits ? 0 : 1);
});

test.each(['anyOf', 'oneOf'])('a recursive %s gets a true verdict, however deep the value', (keyword) => {
  const args = { type: 'array', items: { $ref: '#' } };
  const operator = (op) => ({ properties: { args, op: { const: op } }, required: ['op'] });
  const schema = { [keyword]: [...['not', 'or', 'and'].map(operator), { required: ['field'] }] };
  const nest = (leaf) =>
    Array.from({ length: 95 }).reduce<Json>((inner) => ({ args: [inner], op: 'and' }), leaf);
  expect(schemaMismatches(schema, nest({ field: 'x' }))).toEqual([]);
  expect(schemaMismatches(schema, nest({}))).toMatchObject([{ keyword }]);
});

test.each<[Json, Json, string]>([
  [{ pattern: '^(a*)(a*)(a*)\\1\\2\\3b' }, 'a'.repeat(500), 'more work than Loopstep allows'],
  [{ pattern: '(' }, 'a', 'not a regular expression'],
  [{ $ref: '#/$defs/gone' }, 1, 'names nothing'],
  [{ allOf: [{ $ref: '#' }] }, 1, 'back to itself'],
])('where there is no verdict, it says why: %j', (schema, value, why) => {
  expect(validate(schema, value)).toEqual({
    whyUnchecked: expect.stringContaining(why),
    steps: expect.any(Number),
  });
});
