import type { MCPCallToolResultLike } from '@anthropic-ai/sdk/helpers/beta/mcp';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { ToolResult } from '@/lib/conversation/result-source';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, sameJson, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import type { McpListing } from '@/lib/local-api/remote-tools';
import { version } from '@/package.json';
import type { ServerConfig } from './config';
import { toolResultOf } from './content';

const TIME_LIMIT_MS = 60_000;
const STDERR_KEPT = 1000;

/** One MCP server. It is connected to on first use, and again after it has gone. */
export class Connection {
  #open: { client: Client; ready: Promise<void> } | undefined;
  #stderr = '';

  constructor(
    private readonly server: string,
    private readonly config: ServerConfig | Error,
  ) {}

  /** Schemas are passed on as they are, so that the checker shows what the API would refuse. */
  async list(): Promise<McpListing> {
    try {
      const { tools } = await (await this.#client()).listTools(undefined, { timeout: TIME_LIMIT_MS });
      const definitions = tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: inputSchema,
      }));
      return { tools: definitions as JsonObject[] };
    } catch (error) {
      const said = this.#stderr.trim();
      return { tools: [], error: this.#failure(error) + (said && `\n${said}`) };
    }
  }

  async call(name: string, input: Json, signal: AbortSignal): Promise<ToolResult> {
    if (!sameJson(input, JSON.parse(stringifyJson(input)))) {
      return {
        content: 'Not sent: the MCP client would round an integer beyond 2^53 in this input.',
        isError: true,
      };
    }
    try {
      const client = await this.#client();
      const result = await client.callTool(
        { name, arguments: asObject(input) },
        { signal, timeout: TIME_LIMIT_MS },
      );
      return toolResultOf(result as MCPCallToolResultLike);
    } catch (error) {
      return { content: this.#failure(error), isError: true };
    }
  }

  async close(): Promise<void> {
    await this.#open?.client.close();
  }

  async #client(): Promise<Client> {
    const { client, ready } = (this.#open ??= this.#connect());
    await ready;
    return client;
  }

  #connect(): { client: Client; ready: Promise<void> } {
    const client = new Client({ name: 'loopstep', version });
    const forget = (): void => {
      if (this.#open?.client === client) this.#open = undefined;
    };
    client.onclose = forget;
    const ready = client.connect(this.#transport(), { timeout: TIME_LIMIT_MS });
    ready.catch(forget);
    return { client, ready };
  }

  #transport(): Transport {
    const { config } = this;
    if (config instanceof Error) throw config;
    if ('url' in config) {
      return new StreamableHTTPClientTransport(new URL(config.url), {
        requestInit: { headers: config.headers },
      });
    }
    // The child gets its `env` and a few basics such as PATH and HOME, and nothing else of ours.
    const transport = new StdioClientTransport({ ...config, stderr: 'pipe' });
    this.#stderr = '';
    transport.stderr?.on(
      'data',
      (chunk) => (this.#stderr = (this.#stderr + String(chunk)).slice(-STDERR_KEPT)),
    );
    return transport;
  }

  #failure(error: unknown): string {
    // An HTTP server that was restarted has forgotten the session, and nothing else tells of that.
    if ('url' in this.config) void this.close();
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    return `The MCP server "${this.server}" failed: ${messageOf(error)}${cause}`;
  }
}
