import type * as z from 'zod';
import { GROUPS_PATH, ownTimeZone, SUMMARIES_PATH, type SummariesRequest } from '@/lib/local-api/summaries';
import type { Summarised } from '@/lib/traces/summary';
import type { Group } from '@/lib/util/group';
import { apiError } from './api-error';
import { checkedBody } from './checked';
import type { Service } from './server';

/** How the command reads the files that it was given. */
export interface Disk {
  /** Pipes are not among them, since they can be read only once. */
  readonly names: ReadonlySet<string>;
  group(names: readonly string[]): Promise<Group<string>[]>;
  summarise(
    request: SummariesRequest,
    deliver: (summarised: Summarised) => void,
    signal: AbortSignal,
  ): Promise<void>;
}

/** To send many files to the page takes several times as long as to read them here. */
export const summaryService = (disk: Disk): Service => ({
  mount(app) {
    const refusalOf = (names: readonly string[]): Response | undefined => {
      const stranger = names.find((name) => !disk.names.has(name));
      return stranger === undefined
        ? undefined
        : apiError(404, `${stranger} is not among the files on disk that were named.`);
    };
    app.post(GROUPS_PATH, async (context) => {
      const names = await checkedBody(context.req, (zod) => zod.array(zod.string()));
      return refusalOf(names) ?? context.json(await disk.group(names));
    });
    app.post(SUMMARIES_PATH, async (context) => {
      const request = await checkedBody(context.req, requestSchema);
      if (request.timeZone !== ownTimeZone()) return apiError(409, 'The server is in another time zone.');
      return (
        refusalOf(request.groups.flat()) ??
        context.body(eventsOf(request, disk), 200, { 'content-type': 'text/event-stream' })
      );
    });
  },
});

function eventsOf(request: SummariesRequest, disk: Disk): ReadableStream<Uint8Array> {
  const stopping = new AbortController();
  return new ReadableStream<string>({
    async start(events) {
      const send = (summarised: Summarised): void =>
        events.enqueue(`data: ${JSON.stringify(summarised)}\n\n`);
      await disk.summarise(request, send, stopping.signal);
      events.close();
    },
    cancel: () => stopping.abort(),
  }).pipeThrough(new TextEncoderStream());
}

const requestSchema = (zod: typeof z): z.ZodType<SummariesRequest> =>
  zod.object({
    groups: zod.array(zod.tuple([zod.string()], zod.string())),
    prices: zod.record(
      zod.string(),
      zod.object({ input: zod.number(), output: zod.number(), cacheRead: zod.number() }),
    ),
    timeZone: zod.string(),
  });
