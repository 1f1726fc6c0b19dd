import { typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { parseSse } from '@/lib/protocol/stream';

const OTHER_LINE = /^(?!event: ?\w+\r?$|data:|\r?$)/m;

/**
 * A value may be split between deltas, so each block's deltas are joined before they are redacted. A stream that held
 * nothing stays as it came. One of another API, whose pieces cannot be joined for certain, is left out.
 */
export function redactStream(sse: string, redactEvent: (event: JsonObject) => Json): string | undefined {
  const all = parseSse(sse);
  if (!all.some(({ type }) => type === 'message_start' || type === 'error')) return undefined;
  // A line that was cut off may hold the rest of a value.
  const readable = all.filter(({ type }) => type !== 'unreadable');
  const events = joined(readable);
  const redacted = events.map(redactEvent);
  const isSame = readable.length === all.length && redacted.every((event, index) => event === events[index]);
  if (isSame && !OTHER_LINE.test(sse)) return sse;
  return redacted.map((event) => `event: ${typeOf(event)}\ndata: ${stringifyJson(event)}\n\n`).join('');
}

function joined(events: readonly JsonObject[]): JsonObject[] {
  const whole: JsonObject[] = [];
  const open = new Map<string, Record<string, Json | undefined>>();
  for (const event of events) {
    if (event.type === 'message_start') open.clear();
    const { type, ...pieces } = asObject(event.delta);
    const isPiece =
      event.type === 'content_block_delta' &&
      Object.values(pieces).every((piece) => typeof piece === 'string');
    const key = `${stringifyJson(event.index)} ${asString(type)}`;
    const earlier = isPiece && open.get(key);
    if (earlier) for (const name in pieces) earlier[name] = asString(earlier[name]) + asString(pieces[name]);
    else if (isPiece) {
      const delta = { type, ...pieces };
      open.set(key, delta);
      whole.push({ ...event, delta });
    } else whole.push(event);
  }
  return whole;
}
