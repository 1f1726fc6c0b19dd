import { BetaMessageStream } from '@anthropic-ai/sdk/lib/BetaMessageStream';
import { messageOf } from '@/lib/protocol/failure';
import { asList, asObject, sameJson, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { essenceOfBlock } from '@/lib/protocol/loose';
import { assembleResponses, parseSse, type AssembledResponse } from '@/lib/protocol/stream';
import type { Report } from '../check';
import { readRecordings } from '../recordings';
import { Tally } from '../tally';

const COMPARED = ['id', 'model', 'stop_reason', 'stop_sequence', 'stop_details', 'container', 'usage'];

/** Assembles every recorded stream, and holds the result against the SDK's own assembler. */
export default async function streams(): Promise<Report> {
  const tally = new Tally();
  const recordings = readRecordings().filter(({ sse }) => sse !== null);
  for (const { source, sse } of recordings) {
    const events = parseSse(sse ?? '');
    const starts = events.flatMap(({ type }, index) => (type === 'message_start' ? [index] : []));
    const responses = assembleResponses(events);
    if (responses.length === 0) tally.fault(`${source}: no response was assembled`);
    for (const [nth, ours] of responses.entries()) {
      try {
        const theirs = await assembledBySdk(events.slice(starts[nth], starts[nth + 1]));
        const verdict = compare(ours, theirs);
        if (verdict) tally.count(verdict);
        else tally.fault(`${source}: differs from what the SDK assembles`);
      } catch (error) {
        const isBroken = !ours.complete || Object.keys(ours.fragments).length > 0;
        if (isBroken) tally.count('broken off or malformed: the SDK throws, and what arrived is kept');
        else tally.fault(`${source}: the SDK throws ${messageOf(error)}`);
      }
    }
  }
  return tally.report(`${recordings.length} streams, with ${tally.total} responses:`);
}

async function assembledBySdk(events: readonly JsonObject[]): Promise<JsonObject> {
  const lines = new Blob(events.map((event) => `${stringifyJson(event)}\n`));
  const message = await BetaMessageStream.fromReadableStream(lines.stream()).finalMessage();
  return asObject(JSON.parse(JSON.stringify(message)));
}

function compare({ response, fragments }: AssembledResponse, theirs: JsonObject): string | undefined {
  const same = (left: Json | undefined, right: Json | undefined): boolean =>
    sameJson(essenceOfBlock(left ?? null), essenceOfBlock(right ?? null));
  if (!COMPARED.every((key) => same(response[key], theirs[key]))) return undefined;
  if (same(response.content, theirs.content)) return "the same as the SDK's";
  const unrepaired = asList(theirs.content).map((block, index) =>
    index in fragments ? { ...asObject(block), input: {} } : block,
  );
  return same(response.content, unrepaired)
    ? 'a call is cut off: the SDK makes its input look whole, and the raw fragment is kept instead'
    : undefined;
}
