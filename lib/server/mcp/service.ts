import * as z from 'zod';
import type { Json } from '@/lib/protocol/json';
import { MCP_PATH } from '@/lib/local-api/remote-tools';
import { apiError } from '../api-error';
import { checkedBody } from '../checked';
import type { Service } from '../server';
import type { Connection } from './connection';

const CALL = z.object({ server: z.string(), tool: z.string(), input: z.custom<Json>() });

/** The servers in a config file. A request can name one of them, but never a command or an address. */
export async function mcpService(configPath: string | undefined): Promise<Service> {
  const connections = new Map<string, Connection>();
  if (configPath !== undefined) {
    const [{ Connection }, { readMcpConfig }] = await Promise.all([
      import('./connection'),
      import('./config'),
    ]);
    for (const [name, config] of await readMcpConfig(configPath))
      connections.set(name, new Connection(name, config));
  }

  async function ask(name: string, question: (server: Connection) => Promise<unknown>): Promise<Response> {
    const server = connections.get(name);
    if (server) return Response.json(await question(server));
    return apiError(
      404,
      `No MCP server is named "${name}". Start Loopstep with \`--mcp CONFIG\`, naming a config that has one.`,
    );
  }

  return {
    mount(app) {
      app.get(MCP_PATH, () => Response.json([...connections.keys()]));
      app.get(`${MCP_PATH}/:server`, ({ req }) => ask(req.param('server'), (server) => server.list()));
      app.post(MCP_PATH, async ({ req }) => {
        const { server: name, tool, input } = await checkedBody(CALL, req);
        return ask(name, (server) => server.call(tool, input, req.raw.signal));
      });
    },
    async close() {
      await Promise.allSettled(Array.from(connections.values(), (connection) => connection.close()));
    },
  };
}
