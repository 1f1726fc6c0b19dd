// A recording is JSONL: a header, then a line for each exchange, which refers to earlier lines for whatever it repeats.
// It holds no times, and its ids depend on neither contents nor line numbers, so a small change makes a small diff.
import { turnOf } from '@/lib/conversation/builder';
import { outcomeOfStream } from '@/lib/conversation/recorder';
import type { RequestHeaders } from '@/lib/conversation/setup';
import type { ModelSourceKind, Outcome } from '@/lib/conversation/tree';
import type { Failure } from '@/lib/protocol/failure';
import { isList, isObject, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { parseSse, StreamAssembler } from '@/lib/protocol/stream';

export const RECORDING_FORMAT = 'loopstep-recording';
export const RECORDING_VERSION = 1;

export interface SentRequest {
  readonly request: JsonObject;
  readonly headers?: RequestHeaders;
  /** Such as `GET /v1/models`. Absent for a request for a turn. */
  readonly endpoint?: string;
}

export interface Recorded extends SentRequest {
  /** Such as one run of a suite's case. Only a replay of the same scope is answered by it. */
  readonly scope?: string;
  readonly source: ModelSourceKind;
  readonly outcome: Outcome;
  /** The response's headers that tell a client whether and when to try again. */
  readonly retryHeaders?: Readonly<Record<string, string>>;
}

/** A field that requests have in common, such as `tools`. */
export interface SharedLine {
  readonly shared: string;
  readonly value: Json;
}

/** An exchange, and an index into its line's `messages`. One past their end is its response. */
export type MessageReference = readonly [exchange: string, index: number];

export interface ExchangeLine
  extends Omit<Recorded, 'outcome'>, Pick<Outcome, 'response' | 'fragments' | 'sse' | 'requestId'> {
  readonly exchange: string;
  /** By field of the request, where that is null, the id of its value. */
  readonly uses?: Readonly<Record<string, string>>;
  /** The history opens with this many messages of that exchange, whose response counts as its last. */
  readonly after?: readonly [exchange: string, count: number];
  /** The rest of the history. */
  readonly messages?: readonly (JsonObject | MessageReference)[];
  readonly failure?: Failure;
}

/** The lines before the one that is being read. Each throws where it has no such line. */
export interface EarlierLines {
  exchange(id: string): ExchangeLine;
  shared(id: string): Json;
}

export const isHeader = (line: JsonObject): boolean => line.format === RECORDING_FORMAT;

export const isSharedLine = (line: JsonObject): line is JsonObject & SharedLine =>
  typeof line.shared === 'string' && 'value' in line;

export const isExchangeLine = (line: JsonObject): line is JsonObject & ExchangeLine =>
  typeof line.exchange === 'string' && typeof line.source === 'string' && isObject(line.request);

export function checkVersion({ version }: JsonObject): void {
  if (version === RECORDING_VERSION) return;
  throw new Error(
    typeof version === 'number' && version > RECORDING_VERSION
      ? `This recording has format version ${version}, and needs a newer Loopstep.`
      : 'The header of this recording has no valid `version`.',
  );
}

/** The ids of the lines that this one cannot be read without. */
export function referencesOf({ uses = {}, after, messages = [] }: ExchangeLine): string[] {
  const references = [after, ...messages].filter((item) => isList(item));
  return [...Object.values(uses), ...references.map(([id]) => id as string)];
}

/** A message or a field that several exchanges hold is one object. */
export function readExchange(line: ExchangeLine, earlier: EarlierLines): Recorded {
  const { scope, source, endpoint, headers, retryHeaders, uses = {} } = line;
  const request = withFields(line.request, {
    ...Object.fromEntries(Object.entries(uses).map(([field, id]) => [field, earlier.shared(id)])),
    ...(line.messages && { messages: historyOf(line, earlier) }),
  });
  return { scope, source, endpoint, request, headers, retryHeaders, outcome: contentsOf(line).outcome };
}

function historyOf(last: ExchangeLine, earlier: EarlierLines): Json[] {
  const reversed: Json[] = [];
  let line = last;
  let count = (last.after?.[1] ?? 0) + (last.messages?.length ?? 0);
  for (;;) {
    const before = line.after?.[1] ?? 0;
    for (; count > before; count--) reversed.push(messageAt(line, count - before - 1, earlier));
    if (!line.after) return reversed.reverse();
    line = earlier.exchange(line.after[0]);
  }
}

function messageAt(line: ExchangeLine, index: number, earlier: EarlierLines): Json {
  const { messages = [] } = line;
  const item = index === messages.length ? contentsOf(line).turn : messages[index];
  if (item === undefined) throw new Error(`The exchange ${line.exchange} has no message ${index}.`);
  return isObject(item) ? item : messageAt(earlier.exchange(item[0]), item[1], earlier);
}

const contents = new WeakMap<ExchangeLine, { outcome: Outcome; turn?: JsonObject }>();

/** A stream is stored only as it came, and its response is assembled again. */
function contentsOf(line: ExchangeLine): { outcome: Outcome; turn?: JsonObject } {
  const known = contents.get(line);
  if (known) return known;
  const { response, fragments, sse, failure, requestId } = line;
  const outcome = {
    ...(sse ? assembled(sse) : { response, fragments }),
    ...(failure && { failure }),
    requestId,
  };
  const read = { outcome, turn: turnOf(outcome) };
  contents.set(line, read);
  return read;
}

function assembled(sse: string): Outcome {
  const assembler = new StreamAssembler();
  for (const event of parseSse(sse)) assembler.push(event);
  return { ...outcomeOfStream(assembler.snapshot()), sse };
}
