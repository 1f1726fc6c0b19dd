import { format, ucs2length } from '@cfworker/json-schema';
import { plural } from '@/lib/util/count';
import { cut } from '@/lib/util/cut';
import { asList, isList, isObject, stringifyJson, type Json } from '../json';
import { fitsType } from '../json-types';
import type { Budget } from './budget';

export interface Tools {
  readonly budget: Budget;
  matches(pattern: string, text: string): boolean;
}

/** What is wrong, worded only when it is shown: most faults lie in an alternative that is then passed over. */
export type Complaint = () => string;

/** A keyword that judges a value by itself. One whose operand is malformed asks for nothing. */
type Assertion = (value: Json, operand: Json, tools: Tools) => Complaint | false;

/** The library's `url` backtracks without end. No host name comes near the length at which its IDN check is slow. */
const FORMATS = new Map<Json, (text: string) => boolean>([
  ...Object.entries(format),
  ['url', (text) => URL.canParse(text)],
  ['idn-hostname', (text) => text.length < 1000 && format['idn-hostname']?.(text) === true],
  ['idn-email', (text) => text.length < 1000 && format['idn-email']?.(text) === true],
]);
const CHARACTERS_PER_STEP = 16;

export const isNumber = (value: unknown): value is number | bigint =>
  typeof value === 'number' || typeof value === 'bigint';
const typeOf = (value: Json): string =>
  value === null ? 'null' : isList(value) ? 'array' : isNumber(value) ? 'number' : typeof value;

const shown = (value: Json): string => cut(stringifyJson(value), 200);

/** The same text for values that are equal, whatever the order of their keys. */
function canonical(value: Json, budget: Budget): string {
  let text: string;
  if (isList(value)) text = `[${value.map((item) => canonical(item, budget)).join()}]`;
  else if (isObject(value)) {
    const field = (key: string): string => JSON.stringify(key) + canonical(value[key] ?? null, budget);
    text = `{${Object.keys(value).sort().map(field).join()}}`;
  } else text = typeof value === 'string' ? JSON.stringify(value) : String(value);
  budget.spend(1 + text.length / CHARACTERS_PER_STEP);
  return text;
}

function isAmong(value: Json, options: readonly Json[], budget: Budget): boolean {
  budget.spend(options.length / CHARACTERS_PER_STEP);
  if (options.includes(value)) return true;
  if (typeof value === 'string') return false;
  const text = canonical(value, budget);
  return options.some((option) => canonical(option, budget) === text);
}

/** In decimal, as it was written: 19.99 is a multiple of 0.01. */
function isMultiple(value: number | bigint, divisor: number | bigint, budget: Budget): boolean {
  const decimal = (number: number | bigint): [digits: bigint, exponent: number] => {
    const [, whole, fraction = '', exponent = 0] = /(\d+)(?:\.(\d+))?(?:e(.+))?/.exec(String(number)) ?? [];
    budget.spend(whole?.length);
    return [BigInt((whole ?? 0) + fraction), Number(exponent) - fraction.length];
  };
  const [[digits, exponent], [unit, unitExponent]] = [decimal(value), decimal(divisor)];
  const shift = 10n ** BigInt(Math.abs(exponent - unitExponent));
  return (exponent > unitExponent ? (digits * shift) % unit : digits % (unit * shift)) === 0n;
}

type Comparison = (value: number | bigint, limit: number | bigint, budget: Budget) => boolean;

const bound =
  (relation: string, holds: Comparison): Assertion =>
  (value, limit, { budget }) =>
    isNumber(value) &&
    isNumber(limit) &&
    !holds(value, limit, budget) &&
    (() => `It is ${value}, and must be ${relation} ${limit}.`);

function sizeBounds(
  keyword: string,
  unit: string,
  sizeOf: (value: Json) => number | false,
): Record<string, Assertion> {
  const limited =
    (relation: string, holds: Comparison): Assertion =>
    (value, limit, { budget }) => {
      const size = sizeOf(value);
      if (size === false || !isNumber(limit)) return false;
      budget.spend(isObject(value) ? size : size / CHARACTERS_PER_STEP);
      return (
        !holds(size, limit, budget) &&
        (() => `It has ${plural(size, unit)}, and must have ${relation} ${limit}.`)
      );
    };
  return {
    [`min${keyword}`]: limited('at least', (size, limit) => size >= limit),
    [`max${keyword}`]: limited('at most', (size, limit) => size <= limit),
  };
}

export const ASSERTIONS: Readonly<Record<string, Assertion>> = {
  type(value, type, { budget }) {
    budget.spend(asList(type).length);
    return (
      !fitsType(value, type) &&
      (() => `Its type is "${typeOf(value)}", and must be ${[type].flat().map(shown).join(' or ')}.`)
    );
  },
  const: (value, only, { budget }) => !isAmong(value, [only], budget) && (() => `It must be ${shown(only)}.`),
  enum: (value, options, { budget }) =>
    isList(options) && !isAmong(value, options, budget) && (() => `It must be one of ${shown(options)}.`),

  minimum: bound('at least', (value, limit) => value >= limit),
  maximum: bound('at most', (value, limit) => value <= limit),
  exclusiveMinimum: bound('above', (value, limit) => value > limit),
  exclusiveMaximum: bound('below', (value, limit) => value < limit),
  multipleOf: bound(
    'a multiple of',
    (value, unit, budget) => !(unit > 0 && unit < Infinity) || isMultiple(value, unit, budget),
  ),

  ...sizeBounds('Length', 'character', (value) => typeof value === 'string' && ucs2length(value)),
  ...sizeBounds('Items', 'item', (value) => isList(value) && value.length),
  ...sizeBounds('Properties', 'field', (value) => isObject(value) && Object.keys(value).length),

  pattern: (value, pattern, tools) =>
    typeof value === 'string' &&
    typeof pattern === 'string' &&
    !tools.matches(pattern, value) &&
    (() => `It does not match the pattern ${shown(pattern)}.`),
  format(value, name, { budget }) {
    const fits = FORMATS.get(name);
    if (typeof value !== 'string' || !fits) return false;
    budget.spend(value.length);
    return !fits(value) && (() => `It does not have the format ${shown(name)}.`);
  },
  uniqueItems(value, isAsked, { budget }) {
    if (isAsked !== true || !isList(value)) return false;
    const seen = new Set<string>();
    const index = value.findIndex((item) => seen.size === seen.add(canonical(item, budget)).size);
    return index >= 0 && (() => `Item ${index} repeats an earlier one.`);
  },
  required(value, names, { budget }) {
    if (!isObject(value)) return false;
    budget.spend(asList(names).length);
    const missing = asList(names).filter((name) => typeof name === 'string' && !Object.hasOwn(value, name));
    return (
      missing.length > 0 && (() => `It lacks the required ${missing.slice(0, 10).map(shown).join(', ')}.`)
    );
  },
};
