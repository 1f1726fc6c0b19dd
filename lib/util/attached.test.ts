import { expect, test } from 'vitest';
import { attached } from './attached';

test('each table has its own value for each key', () => {
  const [names, sizes] = [attached<object, string>(), attached<object, number>()];
  const [key, other] = [{}, []];
  names.set(key, 'first');
  names.set(key, 'second');
  sizes.set(other, 3);
  expect([names.get(key), names.get(other)]).toEqual(['second', undefined]);
  expect([sizes.get(key), sizes.get(other)]).toEqual([undefined, 3]);
  expect([sizes.has(key), sizes.has(other)]).toEqual([false, true]);
});

test('a key shows nothing of its value, and its copies have none', () => {
  const table = attached<object, () => void>();
  const key = { role: 'user' };
  table.set(key, () => {});
  expect(Reflect.ownKeys(key)).toEqual(['role']);
  expect(Object.getPrototypeOf(key)).toBe(Object.prototype);
  for (const copy of [{ ...key }, structuredClone(key), Object.create(key)])
    expect(table.get(copy)).toBeUndefined();
});
