import { expect, test } from 'vitest';
import { parseJson, stringifyJson } from './json';
import { isLongerThan, jsonParts, jsonStart } from './json-parts';

const many = (write) => Array.from({ length: 30_000 }, (_, n) => write(n)).join();

test.each([
  ['a string of surrogate pairs', { text: `"${'😀'.repeat(400_000)}\ud83d`, unset: undefined }],
  ['numbers as they were written', parseJson(`[${many((n) => `${n}.50`)},12345678901234567890]`)],
  ['keys that JavaScript would sort', parseJson(`{"input":{${many((n) => `"${30_000 - n}":1.0`)}}}`)],
])('%s is written in short parts that make up its JSON', (_, value) => {
  const parts = [...jsonParts(value)];
  expect(parts.join('') === stringifyJson(value)).toBe(true);
  expect(parts.filter(({ length }) => length > 250_000)).toEqual([]);
  expect(jsonStart(value, 20)).toBe(stringifyJson(value).slice(0, 20));
});

test('keys count towards a length, as strings do', () => {
  expect(
    [{ a: 'b' }, { a: 'b'.repeat(200) }, { ['a'.repeat(200)]: 1 }].map((value) => isLongerThan(value, 100)),
  ).toEqual([false, true, true]);
});
