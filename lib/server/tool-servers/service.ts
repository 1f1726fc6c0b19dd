import { TOOL_SERVERS_PATH, totalRevision } from '@/lib/local-api/remote-tools';
import type { Json } from '@/lib/protocol/json';
import { apiError } from '../api-error';
import { checkedBody } from '../checked';
import type { Service } from '../server';
import type { ToolServers } from './registry';

function missing(name: string, isModule = false): Response {
  return apiError(
    404,
    isModule
      ? `The module ${name} is not loaded. Start Loopstep with \`--tools MODULE\`.`
      : `No MCP server is named "${name}". Start Loopstep with \`--mcp CONFIG\`, naming a config that has one.`,
  );
}

/** A request can name one of the servers, but never a command, a file or an address. */
export function toolServersService(servers: ToolServers): Service {
  return {
    mount(app) {
      app.get(TOOL_SERVERS_PATH, async ({ req }) => {
        if (req.query('after') === String(totalRevision(servers.all)))
          await servers.nextChange(req.raw.signal);
        return Response.json(servers.all);
      });
      app.on(['GET', 'DELETE'], `${TOOL_SERVERS_PATH}/:server`, async ({ req }) => {
        const name = req.param('server');
        const server = servers.named(name);
        if (!server) return missing(name);
        if (req.method === 'DELETE') await server.restart();
        return Response.json({ ...(await server.list()), revision: servers.revisionOf(name) });
      });
      app.post(TOOL_SERVERS_PATH, async ({ req }) => {
        const { id, input, ...binding } = await checkedBody(req, (z) =>
          z.object({
            server: z.string(),
            tool: z.string(),
            isModule: z.boolean().optional(),
            id: z.string().default(''),
            input: z.custom<Json>(),
          }),
        );
        const result = await servers.call(binding, { id, input }, req.raw.signal);
        return result ? Response.json(result) : missing(binding.server, binding.isModule);
      });
    },
    close: () => servers.close(),
  };
}
