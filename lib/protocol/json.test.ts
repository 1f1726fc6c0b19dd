import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, parseJson, sameJson, stringifyJson, tryParseJson, unpack, withFields } from './json';

test.each([
  ['9007199254740991', 9007199254740991],
  ['9007199254740993', 9007199254740993n],
  ['[-9007199254740993]', [-9007199254740993n]],
  ['{"a":"9007199254740993","b":9007199254740993}', { a: '9007199254740993', b: 9007199254740993n }],
  ['["\\"9007199254740993",9007199254740993]', ['"9007199254740993', 9007199254740993n]],
  ['[1e+30,0.12345678901234566,9007199254740993]', [1e30, 0.12345678901234566, 9007199254740993n]],
])('%s survives a round trip', (text, value) => {
  expect(parseJson(text)).toEqual(value);
  expect(stringifyJson(value)).toBe(text);
});

test('any JSON beside a large integer keeps its text', () => {
  fc.assert(
    fc.property(fc.json(), fc.bigInt(), (json, integer) => {
      const text = `[${json},${integer}]`;
      expect(stringifyJson(parseJson(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

test('invalid text throws, or gives undefined', () => {
  expect(() => parseJson('{"a":')).toThrow(SyntaxError);
  expect(tryParseJson('{"a":')).toBeUndefined();
});

test.each([
  [{ a: 1, b: [2n] }, { b: [2n], a: 1 }, true],
  [{ a: undefined }, {}, true],
  [{ a: null }, {}, false],
  [{}, { a: null }, false],
  [[], {}, false],
  [{}, [], false],
])('sameJson, case %#', (left, right, same) => {
  expect(sameJson(left, right)).toBe(same);
});

test('withFields keeps the order of keys and removes what is undefined', () => {
  expect(stringifyJson(withFields({ a: 1, b: 2, c: 3 }, { a: 0, b: undefined }))).toBe('{"a":0,"c":3}');
});

test.each([
  '{"ranking":{"310":"best","27":"second","b":1,"105":{"2":[],"1":{}}}}',
  '{"price":10.0,"amount":1234567890.123456789012,"huge":1e400,"id":12345678901234567890}',
  '[[0.10,-0.0,1.0000000000000000001,2.5E-7],{"a\\"\\\\":1.50,"s":"[1.0, 2.0]"}]',
  '{"9":1.0,"__proto__":{"2":0,"1":0},"1":null}',
])('key order and digits survive the codec and a structured clone: %s', (text) => {
  const value = parseJson(text);
  expect(stringifyJson(value)).toBe(text);
  expect(stringifyJson(parseJson(stringifyJson(value, 2)))).toBe(text);
  expect(stringifyJson(unpack(structuredClone(pack({ value }))))).toBe(`{"value":${text}}`);
});

test('exact values are plain to other code, and a changed number loses its old digits', () => {
  const value = parseJson('{"2":1.0,"1":2.50}');
  expect(value).toStrictEqual({ 1: 2.5, 2: 1 });
  expect(JSON.stringify(value)).toBe('{"2":1,"1":2.5}');
  expect(stringifyJson(withFields(value, { 2: 3, a: 1 }))).toBe('{"2":3,"1":2.50,"a":1}');
  expect(stringifyJson(parseJson('{"a":{"2":1.0,"1":0},"a":"text","b":1.0,"b":2}'))).toBe(
    '{"a":"text","b":2}',
  );
});
