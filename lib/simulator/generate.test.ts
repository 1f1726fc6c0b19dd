import { expect, test } from 'vitest';
import { schemaMismatches } from '@/lib/protocol/schema';
import { generateInput } from './generate';

const self = { $ref: '#/properties/q' };
const schemaOf = (q) => ({ type: 'object', properties: { q }, required: ['q'] });
const listOf = (items, minItems) => ({ type: 'array', minItems, items });

test.each([
  { type: 'string', pattern: '^[A-Z]{3}-\\d{4}$' },
  { type: 'string', minLength: 30, maxLength: 2 ** 31 - 1 },
  { ...listOf({ type: 'string', format: 'uuid' }, 3), maxItems: 2 ** 31 - 1 },
  { anyOf: [{ type: 'object', properties: { not: self }, required: ['not'] }, { type: 'integer' }] },
  { type: 'object', properties: { children: listOf(self, 0) }, required: ['children'] },
])('the input fits %j', (q) => {
  expect(schemaMismatches(schemaOf(q), generateInput(schemaOf(q), 1))).toEqual([]);
});

test.each([
  { type: 'string', pattern: '^((a{999}){999}){999}$' },
  listOf(listOf(listOf({ type: 'string' }, 999), 999), 999),
])('nothing is generated for %j', (q) => {
  expect(generateInput(schemaOf(q), 1)).toEqual({});
});
