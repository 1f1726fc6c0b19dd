import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, sameJson, stringifyJson, tryParseJson, withFields } from './json';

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
