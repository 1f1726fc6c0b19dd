import { EventSourceParserStream } from 'eventsource-parser/stream';
import { GROUPS_PATH, ownTimeZone, SUMMARIES_PATH, type SummariesRequest } from '@/lib/local-api/summaries';
import type { PriceList } from '@/lib/protocol/prices';
import { groupRuns, namesOf, type FileGroup, type TraceFile } from '@/lib/traces/files';
import type { Summarised } from '@/lib/traces/summary';
import type { Group } from '@/lib/util/group';
import { fetchLocal } from '../local-server';

// What the local server does for the files that it has on disk. What it refuses or breaks off, the page does itself.

const areServed = (files: readonly TraceFile[]): boolean => files.every(({ isServed }) => isServed);

const post = (path: string, body: unknown, signal?: AbortSignal): Promise<Response> =>
  fetchLocal(path, { method: 'POST', body: JSON.stringify(body), signal });

/** The files of each trace. */
export async function groupsOf(files: readonly TraceFile[]): Promise<FileGroup[]> {
  if (files.length < 2 || !areServed(files)) return groupRuns(files);
  const byName = new Map(files.map((file) => [file.name, file]));
  const response = await post(GROUPS_PATH, [...byName.keys()]).catch(() => undefined);
  if (!response?.ok) return groupRuns(files);
  const groups = (await response.json()) as Group<string>[];
  return groups.map((names) => names.map((name) => byName.get(name)) as FileGroup);
}

interface ServedSummaries {
  /** The next trace's. Undefined once the server gives no more. */
  readonly next: () => Promise<Summarised | undefined>;
  readonly stop: () => void;
}

/** Undefined unless the server has all the files. */
export function servedSummaries(
  groups: readonly FileGroup[],
  prices: PriceList,
): ServedSummaries | undefined {
  if (!areServed(groups.flat())) return undefined;
  const request: SummariesRequest = { groups: groups.map(namesOf), prices, timeZone: ownTimeZone() };
  const stopping = new AbortController();
  const { signal } = stopping;
  // A refusal holds no event.
  const events = post(SUMMARIES_PATH, request, signal).then(({ body }) =>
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
