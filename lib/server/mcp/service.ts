import * as z from 'zod';
import type { Json } from '@/lib/protocol/json';
import { MCP_PATH } from '@/lib/tools/remote/routes';
import { apiError } from '../api-error';
import { checkedBody } from '../checked';
import type { Service } from '../server';
import { readMcpConfig } from './config';
import type { Connection } from './connection';

const CALL = z.object({ server: z.string(), tool: z.string(), input: z.custom<Json>() });

/** The servers in a config file. A request can name one of them, but never a command or an address. */
export async function mcpService(configPath: string | undefined): Promise<Service> {
  const connections = new Map<string, Connection>();
  if (configPath !== undefined) {
    const { Connection } = await import('./connection');
    for (const [name, config] of await readMcpConfig(configPath))
      connections.set(name, new Connection(name, config));
  }

  return {
    mount(app) {
      app.get(MCP_PATH, async () =>
        Response.json(await Promise.all(Array.from(connections.values(), (connection) => connection.list()))),
      );
      app.post(MCP_PATH, async ({ req }) => {
        const { server, tool, input } = await checkedBody(CALL, req);
        const connection = connections.get(server);
        if (connection) return Response.json(await connection.call(tool, input, req.raw.signal));
        return apiError(
          404,
          `No MCP server is named "${server}". Start Loopstep with \`--mcp CONFIG\`, naming a config that has one.`,
        );
      });
    },
    async close() {
      await Promise.allSettled(Array.from(connections.values(), (connection) => connection.close()));
    },
  };
}
