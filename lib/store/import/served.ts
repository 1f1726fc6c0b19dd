import { EventSourceParserStream } from 'eventsource-parser/stream';
import { ownTimeZone, SUMMARIES_PATH, type SummariesRequest } from '@/lib/local-api/summaries';
import type { PriceList } from '@/lib/protocol/prices';
import { namesOf, type FileGroup } from '@/lib/traces/files';
import type { Summarised } from '@/lib/traces/summary';
import { fetchLocal } from '../local-server';

interface ServedSummaries {
  /** The next trace's. Undefined where the server gives none, as for a pipe, which the page must then fetch. */
  readonly next: () => Promise<Summarised | undefined>;
  readonly stop: () => void;
}

/** Has the local server summarise traces where they lie. Undefined unless it has them all. */
export function servedSummaries(
  groups: readonly FileGroup[],
  prices: PriceList,
): ServedSummaries | undefined {
  if (!groups.flat().every(({ isServed }) => isServed)) return undefined;
  const request: SummariesRequest = { groups: groups.map(namesOf), prices, timeZone: ownTimeZone() };
  const stopping = new AbortController();
  const { signal } = stopping;
  // A refusal holds no event.
  const events = fetchLocal(SUMMARIES_PATH, { method: 'POST', body: JSON.stringify(request), signal }).then(
    ({ body }) =>
      body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader(),
  );
  return {
    async next() {
      const event = await events.then((reader) => reader?.read()).catch(() => signal.throwIfAborted());
      return event?.value && (JSON.parse(event.value.data) as Summarised);
    },
    stop: () => stopping.abort(),
  };
}
