import { expect, test } from 'vitest';
import { schemaMismatches, validate } from '../schema';

const text = { type: 'string' };

test.each([
  { $ref: '#/$defs/a~1b%20c~0', $defs: { 'a/b c~': text } },
  { $ref: '#/$defs/Page[Item]', $defs: { 'Page[Item]': text } },
  { $ref: '#/$defs/a/anyOf/1', $defs: { a: { anyOf: [{}, text] } } },
  { $ref: '#a', $defs: { default: { $anchor: 'a', ...text } }, examples: [{ $anchor: 'a' }] },
  { $ref: '#a', definitions: { a: { $id: '#a', ...text } } },
  { $ref: '#/$defs/a', $defs: { a: { id: 'a', $ref: '#/$defs/b' }, b: text } },
  { $ref: 'a', $defs: { a: { $id: 'a', $ref: '#/$defs/b', $defs: { b: text } }, b: {} } },
  { $id: 'urn:example:a', $ref: 'urn:example:a#/$defs/b', $defs: { b: text } },
  { $dynamicRef: '#a', $defs: { a: { $dynamicAnchor: 'a', ...text } } },
])('%j leads to the string', (schema) => {
  expect(schemaMismatches(schema, 'a')).toEqual([]);
  expect(schemaMismatches(schema, 1)).toMatchObject([{ keyword: 'type' }]);
});

test.each(['#/constructor', '#/type', '#nowhere', 'elsewhere'])('%s names nothing', ($ref) => {
  expect(validate({ $ref, type: 'number' }, 1).whyUnchecked).toContain('names nothing');
});

test('schemas nested with an `$id` each do not double the work', () => {
  let nested: object = {};
  for (let depth = 0; depth < 100; depth++) nested = { $id: `level${depth}`, properties: { a: nested } };
  const schema = { $ref: '#/$defs/text', $defs: { nested, text } } as any;
  expect(schemaMismatches(schema, 1)).toMatchObject([{ keyword: 'type' }]);
});
