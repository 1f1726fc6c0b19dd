import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Handler } from 'hono';
import type { Capture } from '@/lib/local-api/attach';
import { apiError } from '../api-error';
import { unreachable } from '../upstream';
import type { Inbox } from './inbox';
import { decoded, passThrough } from './pass-through';
import { Threads } from './threads';

export const MESSAGES = '/v1/messages';
/** Vercel's SDK takes `ANTHROPIC_BASE_URL` to end in `/v1` already. */
export const UNVERSIONED_MESSAGES = '/messages';

/** Answers an attached program. Only its turns are held and captured, not its token counts or model lists. */
export function answerProgram(inbox: Inbox, upstream: string): Handler {
  const threads = new Threads();
  let lastId = 0;
  return async ({ req, env }) => {
    const { signal } = req.raw;
    const connection = env as HttpBindings;
    const bytes = Buffer.from(await req.arrayBuffer());
    const arrival = threads.complete({
      id: ++lastId,
      body: decoded(bytes, connection.incoming.headers),
      version: req.header('anthropic-version'),
      betas: req.header('anthropic-beta')?.match(/[^\s,]+/g) ?? [],
      startedAt: Date.now(),
    });
    const path = req.path === UNVERSIONED_MESSAGES ? MESSAGES : req.path;
    const isTurn = path === MESSAGES;
    let invented = isTurn ? await inbox.hold(arrival, signal) : undefined;
    const { mode } = inbox.settings;
    if (mode === 'off') {
      return apiError(404, 'Attach is off. Switch it on in the workbench, or start Loopstep with --attach.');
    }
    if (!invented && mode === 'simulator') {
      const { invent } = await import('./invent');
      invented = await invent(
        { method: req.method, url: new URL(path, req.url).href },
        arrival,
        inbox.settings.allowedTools,
      );
    }

    const capture = (answer: Capture['answer']): void => {
      if (!isTurn) return;
      const { source = 'api', scenario } = invented ?? {};
      const ended = { ...arrival, source, scenario, answer, durationMs: Date.now() - arrival.startedAt };
      threads.remember(ended);
      inbox.add(ended);
    };
    const respond = async (response: Response): Promise<Response> => {
      const { status } = response;
      const headers = Object.fromEntries(response.headers);
      const body = await response.text();
      capture(signal.aborted ? undefined : { status, headers, body });
      return new Response(body, { status, headers });
    };

    if (invented) {
      invented.response.headers.set('x-loopstep-source', invented.source);
      return respond(invented.response);
    }
    try {
      const answering = passThrough(upstream, path + new URL(req.url).search, connection, bytes, signal);
      capture(await inbox.countWhile(answering));
      return RESPONSE_ALREADY_SENT;
    } catch (error) {
      return respond(unreachable(upstream, error));
    }
  };
}
