import type { MCPCallToolResultLike } from '@anthropic-ai/sdk/helpers/beta/mcp';
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnsupportedProtocolVersionError,
  type Transport,
} from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import type { ToolResult } from '@/lib/conversation/result-source';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, type JsonObject } from '@/lib/protocol/json';
import type { ToolListing } from '@/lib/local-api/remote-tools';
import type { ToolCall } from '@/lib/tools/source';
import { version } from '@/package.json';
import { Child } from '../child';
import type { ToolServer } from '../tool-server';
import { DEFAULT_TIMEOUT_MS, type ServerConfig } from './config';
import { toolResultOf } from './content';
import { ChildTransport, HttpTransport } from './transports';

const isTimeout = (error: unknown): boolean =>
  error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof SdkHttpError && statuses.includes(error.status);

/** One MCP server. It is connected to on first use, and again after it has gone. */
export class Connection implements ToolServer {
  readonly isModule = false;
  #open: Promise<Client> | undefined;
  /** The latest, which may have ended. */
  #child: Child | undefined;
  #transport: Transport | undefined;
  #isClosed = false;

  constructor(
    private readonly server: string,
    private readonly config: ServerConfig | Error,
    private readonly onChange: () => void = () => {},
  ) {}

  /** Schemas are passed on as they are, so that the checker shows what the API would refuse. */
  async list(): Promise<ToolListing> {
    try {
      const options = { timeout: this.#startMs, cacheMode: 'refresh' } as const;
      const { tools } = await this.#ask((client) => client.listTools(undefined, options));
      const definitions = tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: inputSchema,
      }));
      return { tools: definitions as JsonObject[] };
    } catch (error) {
      return { tools: [], error: this.#failure(error) };
    }
  }

  async call({ name, input }: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    // A server reports progress only to a client that listens for it.
    const options = { signal, timeout: this.#callMs, resetTimeoutOnProgress: true, onprogress: () => {} };
    try {
      const result = await this.#ask((client) =>
        client.callTool({ name, arguments: asObject(input) }, options),
      );
      return toolResultOf(result as MCPCallToolResultLike);
    } catch (error) {
      return { content: this.#failure(error), isError: true };
    }
  }

  async restart(): Promise<void> {
    this.#open = undefined;
    await this.#client().catch(() => undefined);
    this.onChange();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#transport?.close();
  }

  get #callMs(): number {
    return this.config instanceof Error ? DEFAULT_TIMEOUT_MS : this.config.timeout;
  }

  /** A short limit is meant for calls. To start, `npx` may first have to download the server. */
  get #startMs(): number {
    return Math.max(this.#callMs, DEFAULT_TIMEOUT_MS);
  }

  async #ask<Answer>(question: (client: Client) => Promise<Answer>): Promise<Answer> {
    const client = await this.#client();
    try {
      return await question(client);
    } catch (error) {
      // A server that was restarted refuses the session that it has forgotten, so nothing has been done twice.
      if (!client.transport?.sessionId || !hasStatus(error, 400, 404)) throw error;
      await client.close();
      return question(await this.#client());
    }
  }

  #client(): Promise<Client> {
    if (this.#open) return this.#open;
    const forget = (): void => {
      if (this.#open === opening) this.#open = undefined;
    };
    const opening = this.#negotiate();
    opening.then((client) => (client.onclose = forget), forget);
    return (this.#open = opening);
  }

  /** The older handshake comes first, since older servers may exit or fall silent when they get the newer. */
  async #negotiate(): Promise<Client> {
    try {
      return await this.#connect('legacy');
    } catch (refusal) {
      if (!(refusal instanceof ProtocolError || hasStatus(refusal, 400, 404))) throw refusal;
      return this.#connect('auto').catch((error: unknown) => {
        throw error instanceof UnsupportedProtocolVersionError ? error : refusal;
      });
    }
  }

  async #connect(mode: 'legacy' | 'auto'): Promise<Client> {
    const { config } = this;
    if (config instanceof Error) throw config;
    await this.#transport?.close();
    if (this.#isClosed) throw new Error('Loopstep is stopping');
    this.#transport =
      'url' in config
        ? new HttpTransport(new URL(config.url), { requestInit: { headers: config.headers } })
        : new ChildTransport((this.#child = new Child({ ...config, basics: getDefaultEnvironment() })));
    const listChanged = { tools: { autoRefresh: false, debounceMs: 50, onChanged: this.onChange } };
    const client = new Client({ name: 'loopstep', version }, { versionNegotiation: { mode }, listChanged });
    await client.connect(this.#transport, { timeout: this.#startMs });
    return client;
  }

  #failure(error: unknown): string {
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    const waited = isTimeout(error) && asObject((error as SdkError).data).timeout;
    const reason =
      typeof waited === 'number'
        ? `It timed out, after ${waited / 1000} s with no answer and no progress`
        : messageOf(error).replace(/\.$/, '') + cause;
    // An error in the protocol comes from a server that is alive, and says what it has to say itself.
    const report = error instanceof ProtocolError ? '' : (this.#child?.report() ?? '');
    return `The MCP server "${this.server}" failed: ${reason}. ${report}`.trim();
  }
}
