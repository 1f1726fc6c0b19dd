import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import * as util from 'node:util';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, isObject, type JsonObject } from '@/lib/protocol/json';
import { checked } from '../checked';
import type { ChildCommand } from '../child';
import { environmentWithoutKeys } from '../environment';

export const DEFAULT_TIMEOUT_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type ServerConfig = { readonly timeout: number } & (
  ChildCommand | { readonly url: string; readonly headers?: Record<string, string> }
);

/** By name. An entry that cannot be used is its error, so that it does not keep the others from starting. */
export type McpConfig = ReadonlyMap<string, ServerConfig | Error>;

const VARIABLE = /\$\{(?:(env|input):)?(\w[\w.-]*|\/)(?::-(.*?))?\}/g;

/** Some clients count it in seconds and some in milliseconds. None means less than a second. */
const TIMEOUT = z
  .number()
  .positive()
  .transform((count) => Math.min(count < 1000 ? count * 1000 : count, LONGEST_TIMER_MS))
  .default(DEFAULT_TIMEOUT_MS);

export async function readMcpConfig(path: string): Promise<McpConfig> {
  try {
    const servers = serversIn(await readFile(path, 'utf8'));
    const enabled = Object.entries(servers).filter(([, entry]) => asObject(entry).disabled !== true);
    return new Map(enabled.map(([name, entry]) => [name, serverConfig(entry, dirname(resolve(path)))]));
  } catch (error) {
    throw new Error(`Cannot use ${path} as an MCP config. ${messageOf(error)}`, { cause: error });
  }
}

/** VS Code's files may have comments and trailing commas. */
function serversIn(text: string): JsonObject {
  const errors: ParseError[] = [];
  const { mcpServers, servers, mcp } = asObject(parse(text, errors, { allowTrailingComma: true }));
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new Error(`Line ${line} is not JSON: ${printParseErrorCode(errors[0].error)}.`);
  }
  const lists = [mcpServers, servers, asObject(mcp).servers].filter(isObject);
  if (lists.length === 0) throw new Error('It has no `mcpServers` or `servers` object.');
  return Object.fromEntries(lists.flatMap(Object.entries));
}

function serverConfig(entry: unknown, folder: string): ServerConfig | Error {
  const isEditors = ['.vscode', '.cursor'].includes(basename(folder));
  const workspace = isEditors ? dirname(folder) : folder;
  const text = textIn(workspace);
  const strings = z.record(
    z.string(),
    z.union([z.string(), z.number(), z.boolean()]).transform(String).pipe(text),
  );
  const http = z.object({
    url: text.pipe(z.url({ protocol: /^https?$/ })),
    type: z.enum(['http', 'streamable-http', 'streamableHttp']).optional(),
    headers: strings.optional(),
    timeout: TIMEOUT,
  });
  const stdio = z.object({
    command: text,
    args: z.array(text).optional(),
    env: strings.optional(),
    envFile: text.optional(),
    cwd: text.optional(),
    timeout: TIMEOUT,
  });
  try {
    if ('url' in asObject(entry)) return checked(http, entry);
    const { envFile, env, cwd, ...command } = checked(stdio, entry);
    const fromFile = envFile ? util.parseEnv(readFileSync(resolve(workspace, envFile), 'utf8')) : {};
    return {
      ...command,
      env: { ...(fromFile as Record<string, string>), ...env },
      cwd: isEditors ? resolve(workspace, cwd ?? '') : cwd,
    };
  } catch (error) {
    return new Error(
      `Its entry in the config cannot be used for stdio or Streamable HTTP. ${messageOf(error)}`,
    );
  }
}

/** A string with its variables filled in, which is how shared configs keep their tokens and paths out. */
function textIn(workspace: string): z.ZodType<string, string> {
  const predefined = {
    workspaceFolder: workspace,
    workspaceFolderBasename: basename(workspace),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  };
  const values = new Map(Object.entries({ ...environmentWithoutKeys(), ...predefined }));
  return z.string().transform((text, context) =>
    text.replace(VARIABLE, (written, scope: string | undefined, name: string, fallback?: string) => {
      const value = scope === 'input' ? undefined : (values.get(name) ?? fallback);
      if (value !== undefined) return value;
      context.addIssue(
        scope === 'input'
          ? `${written} asks for a prompt, which Loopstep cannot show. Use \${env:NAME} in its place`
          : `${written} is not set, or is an ANTHROPIC_ variable, which is never passed on`,
      );
      return written;
    }),
  );
}
