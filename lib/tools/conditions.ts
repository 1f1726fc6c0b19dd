import type { InputCondition } from '@/lib/conversation/result-source';
import t from '@/lib/messages/en/conditions';
import { isList, isObject, sameJson, stringifyJson, textOrJson, type Json } from '@/lib/protocol/json';

/** Follows a dotted path. A key may itself hold dots, and then wins. */
export function valueAt(value: Json | undefined, path: string): Json | undefined {
  if (path === '') return value;
  const fields = isList(value) ? Object.entries(value) : isObject(value) ? Object.entries(value) : [];
  const whole = fields.find(([key]) => key === path);
  if (whole) return whole[1];
  const [key, field] = fields.find(([key]) => path.startsWith(`${key}.`)) ?? [];
  return key === undefined ? undefined : valueAt(field, path.slice(key.length + 1));
}

interface InputTest {
  readonly takesValue: boolean;
  readonly holds: (found: Json | undefined, value: Json) => boolean;
}

const folded = (value: Json): string => textOrJson(value).toLowerCase();
const DECIMAL = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;

function numeric(value: Json | undefined): number | bigint {
  if (typeof value === 'number' || typeof value === 'bigint') return value;
  return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : NaN;
}

/**
 * `1042` and `"1042"` look the same in a form, so they are the same here. A number has no spelling, so it is
 * `19.90` as much as `19.9`. Text has one: the version `"1.10"` is not `1.1`.
 */
function same(found: Json | undefined, value: Json): boolean {
  if (typeof found === 'number') return found === numeric(value);
  return found !== undefined && (sameJson(found, value) || textOrJson(found) === textOrJson(value));
}

const comparing = (holds: InputTest['holds']): InputTest => ({
  takesValue: true,
  holds,
});

/** None is a regular expression: one from a shared file could hang the page. A function mock may use them. */
export const INPUT_TESTS: Record<InputCondition['test'], InputTest> = {
  is: comparing(same),
  'is-not': comparing((found, value) => !same(found, value)),
  contains: comparing((found, value) => found != null && folded(found).includes(folded(value))),
  'starts-with': comparing((found, value) => found != null && folded(found).startsWith(folded(value))),
  above: comparing((found, value) => numeric(found) > numeric(value)),
  below: comparing((found, value) => numeric(found) < numeric(value)),
  present: { takesValue: false, holds: (found) => found != null },
  absent: { takesValue: false, holds: (found) => found == null },
};

export function meetsAll(input: Json, conditions: readonly InputCondition[] = []): boolean {
  return conditions.every(({ path, test, value = null }) =>
    INPUT_TESTS[test].holds(valueAt(input, path), value),
  );
}

export const testLabel = (test: InputCondition['test']): string => t[`test:${test}`];

export function describeConditions(conditions: readonly InputCondition[]): string {
  const phrases = conditions.map(({ path, test, value }) => {
    const { takesValue } = INPUT_TESTS[test];
    return `${path || t.wholeInput} ${testLabel(test)}${takesValue ? ` ${stringifyJson(value)}` : ''}`;
  });
  return phrases.join(` ${t.and} `);
}
