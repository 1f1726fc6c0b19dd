import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, parseJson } from '@/lib/protocol/json';
import { checked } from '../checked';
import { environmentWithoutKeys } from '../environment';

const VARIABLE = /\$\{(\w+)(?::-(.*?))?\}/g;

/** With `${NAME}` and `${NAME:-default}` filled in, which is how shared configs keep their tokens out. */
const TEXT = z.string().transform((text, context) =>
  text.replace(VARIABLE, (written, name: string, fallback?: string) => {
    const value = environmentWithoutKeys()[name] ?? fallback;
    if (value === undefined)
      context.addIssue(`${written} is not set, or is an ANTHROPIC_ variable, which is never passed on`);
    return value ?? written;
  }),
);

const STRINGS = z.record(z.string(), TEXT);

const STDIO = z.object({
  command: TEXT,
  args: z.array(TEXT).optional(),
  env: STRINGS.optional(),
  cwd: TEXT.optional(),
});

const HTTP = z.object({
  url: TEXT.pipe(z.url({ protocol: /^https?$/ })),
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
    return new Error(
      `Its entry in the config cannot be used for stdio or Streamable HTTP. ${messageOf(error)}`,
    );
  }
}
