import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Handler } from 'hono';
import type { Arrival, Capture } from '@/lib/model/attach';
import { apiError } from '../api-error';
import { unreachable } from '../upstream';
import type { Inbox } from './inbox';
import { decoded, passThrough } from './pass-through';

export const MESSAGES = '/v1/messages';

/** Answers an attached program. Only its turns are held and captured, not its token counts or model lists. */
export function answerProgram(inbox: Inbox, upstream: string): Handler {
  let lastId = 0;
  return async ({ req, env }) => {
    const { mode } = inbox.settings;
    if (mode === 'off') {
      return apiError(404, 'Attach is off. Switch it on in the workbench, or start Loopstep with --attach.');
    }
    const { signal } = req.raw;
    const connection = env as HttpBindings;
    const bytes = Buffer.from(await req.arrayBuffer());
    const arrival: Arrival = {
      id: ++lastId,
      body: decoded(bytes, connection.incoming.headers),
      version: req.header('anthropic-version'),
      betas: req.header('anthropic-beta')?.match(/[^\s,]+/g) ?? [],
      startedAt: Date.now(),
    };
    const isTurn = req.path === MESSAGES;
    let invented = isTurn ? await inbox.hold(arrival, signal) : undefined;
    if (!invented && mode === 'simulator') {
      const { invent } = await import('./invent');
      invented = await invent(req, arrival, inbox.settings.allowedTools);
    }

    const capture = (answer: Capture['answer']): void => {
      const { source = 'api', scenario } = invented ?? {};
      const durationMs = Date.now() - arrival.startedAt;
      if (isTurn) inbox.add({ ...arrival, source, scenario, answer, durationMs });
    };
    const respond = async (response: Response): Promise<Response> => {
      const { status } = response;
      const headers = Object.fromEntries(response.headers);
      const body = await response.text();
      capture(signal.aborted ? undefined : { status, headers, body });
      return new Response(body, { status, headers });
    };

    if (invented) return respond(invented.response);
    try {
      capture(await passThrough(upstream, connection, bytes, signal));
      return RESPONSE_ALREADY_SENT;
    } catch (error) {
      return respond(unreachable(upstream, error));
    }
  };
}
