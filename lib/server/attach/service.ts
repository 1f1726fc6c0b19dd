import { Hono } from 'hono';
import { ATTACH_PATH, type AttachSettings, type Release } from '@/lib/local-api/attach';
import { parseJson, stringifyJson } from '@/lib/protocol/json';
import { apiBodyLimit, apiError } from '../api-error';
import { programsOnly } from '../guards';
import type { Service } from '../server';
import { answerProgram, passOnUncaptured } from './answer';
import { MESSAGES, UNVERSIONED_MESSAGES } from './arrivals';
import { Inbox } from './inbox';

/** Lets another program use this server as its API, and shows the page what it sends. */
export function attachService(upstream: string, settings: AttachSettings): Service {
  const inbox = new Inbox(settings);
  const answer = answerProgram(inbox, upstream);
  return {
    mount(app) {
      app.on('POST', [MESSAGES, UNVERSIONED_MESSAGES], programsOnly, apiBodyLimit, answer);
      app.all('/v1/*', programsOnly, passOnUncaptured(inbox, upstream), apiBodyLimit, answer);
      app.route(ATTACH_PATH, pageRoutes(inbox));
    },
  };
}

function pageRoutes(inbox: Inbox): Hono {
  const routes = new Hono();
  routes.get('/changes', (context) =>
    context.body(inbox.listen(), 200, { 'content-type': 'text/event-stream' }),
  );
  routes.post('/news', async (context) =>
    context.text(stringifyJson(inbox.news(await context.req.json<number[]>()))),
  );
  routes.patch('/settings', async (context) => {
    inbox.configure(await context.req.json<Partial<AttachSettings>>());
    return context.json(inbox.settings);
  });
  routes.post('/held/:id', async (context) => {
    const held = inbox.held.get(Number(context.req.param('id')));
    if (!held) return apiError(404, 'The program is no longer waiting for this request.');
    const release = parseJson(await context.req.text()) as Release;
    const { invent } = await import('./invent');
    const request = { method: 'POST', url: new URL(MESSAGES, context.req.url).href };
    const wanted = release.scenario ?? release.content;
    const invented = wanted && (await invent(request, held, inbox.settings.allowedTools, release));
    // What cannot be played for this request is for the user to hear. The program goes on waiting.
    if (invented?.response.status === 400) return invented.response;
    held.release(invented);
    return context.json({});
  });
  return routes;
}
