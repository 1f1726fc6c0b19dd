import type * as z from 'zod';
import { ownTimeZone, SUMMARIES_PATH, type SummariesRequest } from '@/lib/local-api/summaries';
import type { Summarised } from '@/lib/traces/summary';
import { apiError } from './api-error';
import { checkedBody } from './checked';
import type { Service } from './server';

export type Summarise = (
  request: SummariesRequest,
  deliver: (summarised: Summarised) => void,
  signal: AbortSignal,
) => Promise<void>;

/** To send many files to the page takes several times as long as to read them here. Only `readable` ones are read. */
export const summaryService = (readable: readonly string[], summarise: Summarise): Service => ({
  mount(app) {
    const allowed = new Set(readable);
    app.post(SUMMARIES_PATH, async (context) => {
      const request = await checkedBody(context.req, requestSchema);
      const stranger = request.groups.flat().find((name) => !allowed.has(name));
      if (stranger !== undefined)
        return apiError(404, `${stranger} is not among the files on disk that were named.`);
      if (request.timeZone !== ownTimeZone()) return apiError(409, 'The server is in another time zone.');
      const stopping = new AbortController();
      const events = new ReadableStream<string>({
        async start(stream) {
          const send = (summarised: Summarised): void =>
            stream.enqueue(`data: ${JSON.stringify(summarised)}\n\n`);
          await summarise(request, send, stopping.signal);
          stream.close();
        },
        cancel: () => stopping.abort(),
      });
      return context.body(events.pipeThrough(new TextEncoderStream()), 200, {
        'content-type': 'text/event-stream',
      });
    });
  },
});

const requestSchema = (zod: typeof z): z.ZodType<SummariesRequest> =>
  zod.object({
    groups: zod.array(zod.tuple([zod.string()], zod.string())),
    prices: zod.record(
      zod.string(),
      zod.object({ input: zod.number(), output: zod.number(), cacheRead: zod.number() }),
    ),
    timeZone: zod.string(),
  });
