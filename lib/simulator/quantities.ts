import { tryParseJson, type Json } from '@/lib/protocol/json';

// Numbers, dates and times as people write them, and as a tool takes them.

/** The simulator has no clock. Its day is a Monday. */
export const TODAY = '2027-01-04';

const DAYS_FROM_TODAY = new Map([
  ...['yesterday 昨天', 'today tonight 今天 今晚', 'tomorrow 明天', '後天'].flatMap((names, index) =>
    names.split(' ').map((name) => [name, index - 1] as const),
  ),
  ...['tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday', 'monday'].map(
    (name, index) => [name, index + 1] as const,
  ),
]);
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
/** From two, since "one" is seldom a quantity. */
const NUMBER_WORDS = 'two three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMERALS = '兩三四五六七八九十';

const anyOf = (words: Iterable<string>): string => `(?<![a-z])(?:${[...words].join('|')})(?![a-z])`;
const DAY = String.raw`\b(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?!:)`;
const MONTH = anyOf(MONTHS);

export const DATE = new RegExp(
  String.raw`\b\d{4}-\d\d-\d\d(?:T[\d:.]+Z?)?|(?:${MONTH} ${DAY}|${DAY} ${MONTH})(?:,? \d{4}\b)?|${anyOf(DAYS_FROM_TODAY.keys())}`,
  'gi',
);
export const TIME = /\b\d\d?(?::\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b/gi;
export const NUMBER = new RegExp(
  String.raw`(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?|${anyOf(NUMBER_WORDS)}|(?<![${NUMERALS}一二])[${NUMERALS}](?=[個位人天張顆])`,
  'gi',
);

export function numberOf(text: string): Json | undefined {
  const spelt = Math.max(NUMBER_WORDS.indexOf(text.toLowerCase()), NUMERALS.indexOf(text));
  return spelt >= 0 ? spelt + 2 : tryParseJson(text.replaceAll(',', '').replace(/^0+(?=\d)/, ''));
}

/** In ISO 8601. */
export function dateOf(text: string): string {
  const words = text.toLowerCase();
  const month = MONTHS.findIndex((name) => words.includes(name));
  const days = DAYS_FROM_TODAY.get(words);
  const date = new Date(TODAY);
  if (days !== undefined) date.setUTCDate(date.getUTCDate() + days);
  else if (month < 0) return text;
  else {
    const [day, year = date.getUTCFullYear()] = (words.match(/\d+/g) ?? []).map(Number);
    date.setUTCFullYear(year, month, day);
  }
  return date.toISOString().slice(0, 10);
}

/** As HH:MM. */
export function timeOf(text: string): string {
  const [hour = '', minute = '00'] = text.match(/\d+/g) ?? [];
  const hours = /m$/i.test(text) ? (Number(hour) % 12) + (/p/i.test(text) ? 12 : 0) : hour;
  return `${String(hours).padStart(2, '0')}:${minute}`;
}
