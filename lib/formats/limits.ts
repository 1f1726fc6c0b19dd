import { isList, tryParseJson, type Json } from '@/lib/protocol/json';
import { holdsMoreValues, OPENS_CONTAINER } from '@/lib/protocol/json-size';

export const MB = 1_000_000;
export const MAX_STREAM_BYTES = 500 * MB;
export const MAX_DOCUMENT_BYTES = 150 * MB;
export const MAX_DEPTH = 200;

/** Bytes alone bound neither time nor memory: `{},` takes twenty times its size once it is parsed. */
export const MOST = {
  'lines in a file': 5_000_000,
  'records in a file': 1_000_000,
  'conversations at once': 50_000,
  'values at once': 25_000_000,
  'values in a single document or line': 5_000_000,
  'lines, commas and brackets in YAML': 5_000_000,
  'characters in an event of several lines': 10_000_000,
  'broken lines, or pieces of data amid other text': 100_000,
} as const;

/** Input that cannot be opened. Its message is for the user. */
export class Unreadable extends Error {
  constructor(
    readonly reason: string,
    readonly line?: number,
  ) {
    super(line === undefined ? reason : `Line ${line}: ${reason}`);
  }
}

/** Input past a limit. Unlike a broken line, it is never skipped. */
export class OverLimit extends Unreadable {}

/** Past a limit on all that is opened together. What was read is held, so there is no room for further files. */
export class TooMuchAtOnce extends OverLimit {}

/** Text that does not parse, and shows no sign of being part of a trace. Beside one, it is only noted. */
export class Aside extends Unreadable {}

/** A file with no sign of a conversation in it, such as a README among traces. */
export class NotATrace extends Unreadable {}

export const streamTooLarge = (): OverLimit =>
  new OverLimit(`It is over ${MAX_STREAM_BYTES / MB} MB, the most that Loopstep opens. Split it by lines.`);

export const documentTooLarge = (line?: number): OverLimit =>
  new OverLimit(
    `A single document may have ${MAX_DOCUMENT_BYTES / MB} MB, also once decompressed, and this one has more. ` +
      `With a record to a line, a file may have ${MAX_STREAM_BYTES / MB} MB.`,
    line,
  );

export const tooDeep = (line?: number): OverLimit =>
  new OverLimit(`It is nested more than ${MAX_DEPTH} levels deep, the most that Loopstep opens.`, line);

export function checkCount(what: keyof typeof MOST, count: number, line?: number): void {
  if (count <= MOST[what]) return;
  const most = MOST[what].toLocaleString('en');
  const Refusal = what.endsWith('at once') ? TooMuchAtOnce : OverLimit;
  throw new Refusal(`Loopstep opens up to ${most} ${what}, and this has more. Split it into parts.`, line);
}

const IN_DOCUMENT = 'values in a single document or line';

/** Refuses a value that is too deep or holds too much. Gives the number of values in it. */
export function checkValue(value: Json | undefined, line?: number): number {
  const count = valuesIn(value, MAX_DEPTH);
  if (count === Infinity) throw tooDeep(line);
  checkCount(IN_DOCUMENT, count, line);
  return count;
}

/** Infinite where it has more than these levels. */
function valuesIn(value: Json | undefined, levels: number): number {
  if (typeof value === 'string') return 1 + containersIn(value);
  if (typeof value !== 'object' || value === null) return 1;
  if (levels === 0) return Infinity;
  let count = 1;
  if (isList(value)) for (const item of value) count += valuesIn(item, levels - 1);
  else for (const key in value) count += valuesIn(value[key], levels - 1);
  return count;
}

const SHORT_STRING = 64;

/** A string of JSON, such as a call's arguments, may be parsed in its turn. */
function containersIn(text: string): number {
  if (text.length < SHORT_STRING || !OPENS_CONTAINER.test(text)) return 0;
  let count = 0;
  for (const bracket of '[{')
    for (let at = -1; count <= MOST[IN_DOCUMENT] && (at = text.indexOf(bracket, at + 1)) >= 0;) count++;
  return count;
}

/** Refuses JSON with too many values before it is parsed. */
export function checkText(text: string, line?: number): void {
  if (holdsMoreValues(text, MOST[IN_DOCUMENT])) checkCount(IN_DOCUMENT, Infinity, line);
}

/** As `tryParseJson`, for text of any size. */
export function parseWithinLimits(text: string, line?: number): Json | undefined {
  checkText(text, line);
  return tryParseJson(text);
}
