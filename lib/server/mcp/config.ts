import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, parseJson } from '@/lib/protocol/json';
import { checked } from '../checked';

const STRINGS = z.record(z.string(), z.string());

const STDIO = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: STRINGS.optional(),
  cwd: z.string().optional(),
});

const HTTP = z.object({
  url: z.url({ protocol: /^https?$/ }),
  type: z.enum(['http', 'streamable-http', 'streamableHttp']).optional(),
  headers: STRINGS.optional(),
});

const CONFIG = z.object({ mcpServers: z.record(z.string(), z.unknown()) });

export type ServerConfig = z.output<typeof STDIO> | z.output<typeof HTTP>;

/** By name. An entry that cannot be used is its error, so that it does not keep the others from starting. */
export type McpConfig = ReadonlyMap<string, ServerConfig | Error>;

export async function readMcpConfig(path: string): Promise<McpConfig> {
  try {
    const { mcpServers } = checked(CONFIG, parseJson(await readFile(path, 'utf8')));
    const enabled = Object.entries(mcpServers).filter(([, entry]) => asObject(entry).disabled !== true);
    return new Map(enabled.map(([name, entry]) => [name, serverConfig(entry)]));
  } catch (error) {
    throw new Error(`Cannot use ${path} as an MCP config. ${messageOf(error)}`, { cause: error });
  }
}

function serverConfig(entry: unknown): ServerConfig | Error {
  try {
    return checked('url' in asObject(entry) ? HTTP : STDIO, entry);
  } catch (error) {
    return new Error(`Its entry in the config is not for stdio or Streamable HTTP. ${messageOf(error)}`);
  }
}
