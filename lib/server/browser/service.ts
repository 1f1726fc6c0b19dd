import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { ToolResult } from '@/lib/conversation/result-source';
import { BROWSER_PATH, OPEN_PAGE_PATH, ORIGINS_PATH, PRACTICE_ORIGIN } from '@/lib/local-api/remote-tools';
import { checkedBody } from '../checked';
import type { Service } from '../server';
import { AllowedOrigins } from './origins';
import type { ChromiumSession } from './session';

const MAX_SESSIONS = 3;

const REPLACED: ToolResult = {
  content: `Not executed: the browser that earlier calls used has been closed, and its pages, forms and cookies are gone. A new one is open at ${PRACTICE_ORIGIN}. Look at it before you go on.`,
  isError: true,
};

const portOf = ({ env }: Context): number => (env as HttpBindings).incoming.socket.localPort ?? 0;

/** A Chromium for each conversation that calls for one, and the origins that the user lets them reach. */
export function browserService(): Service {
  const origins = new AllowedOrigins();
  /** By conversation, the one used longest ago first. */
  const sessions = new Map<string, Promise<ChromiumSession>>();

  function start(conversation: string): Promise<ChromiumSession> {
    const forget = (): void => {
      if (sessions.get(conversation) === session) sessions.delete(conversation);
    };
    const session = import('./session').then(({ startChromium }) => startChromium(origins, forget));
    session.catch(forget);
    return session;
  }

  async function sessionFor(conversation: string): Promise<ChromiumSession> {
    const session = sessions.get(conversation) ?? start(conversation);
    sessions.delete(conversation);
    sessions.set(conversation, session);
    await close([...sessions.values()].slice(0, -MAX_SESSIONS));
    return session;
  }

  async function close(closing = [...sessions.values()]): Promise<void> {
    await Promise.allSettled(closing.map(async (session) => (await session).close()));
  }

  return {
    close,
    mount(app) {
      app.post(BROWSER_PATH, async ({ req }) => {
        const call = await checkedBody(req, (z) => {
          const side = z.int().min(100).max(4096);
          return z.object({
            conversation: z.string(),
            /** Earlier calls have left a page that this one may rely on. */
            continues: z.boolean().optional(),
            toolset: z.enum(['browser', 'computer']),
            member: z.string(),
            input: z.unknown(),
            viewport: z.object({ width: side, height: side }).optional(),
          });
        });
        const isReplaced = call.continues && !sessions.has(call.conversation);
        const session = await sessionFor(call.conversation);
        return Response.json(isReplaced ? REPLACED : await session.run(call, req.raw.signal));
      });
      app.post(OPEN_PAGE_PATH, async (context) => {
        const { conversation, url } = await checkedBody(context.req, (z) =>
          z.object({ conversation: z.string(), url: z.string() }),
        );
        origins.allow(url, portOf(context));
        await (await sessionFor(conversation)).show(url);
        return Response.json({});
      });
      app.delete(BROWSER_PATH, async () => {
        await close();
        return Response.json({});
      });
      app.get(ORIGINS_PATH, () => Response.json(origins.lists()));
      app.on(['POST', 'DELETE'], ORIGINS_PATH, async (context) => {
        const { req } = context;
        const { origin } = await checkedBody(req, (z) => z.object({ origin: z.string() }));
        if (req.method === 'DELETE') origins.revoke(origin);
        else origins.allow(origin, portOf(context));
        return Response.json(origins.lists());
      });
    },
  };
}
