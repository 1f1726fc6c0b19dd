import { EventEmitter, once } from 'node:events';
import { relative, resolve } from 'node:path';
import type { ToolBinding, ToolResult } from '@/lib/conversation/result-source';
import type { ToolServerInfo } from '@/lib/local-api/remote-tools';
import { sameJson, stringifyJson } from '@/lib/protocol/json';
import type { ToolCall } from '@/lib/tools/source';
import { ToolModule, type ModuleOptions } from '../module/tool-module';
import type { ToolServer } from '../tool-server';

/** The tool servers that the command line named. Nothing else can add one. */
export class ToolServers {
  readonly #servers = new Map<string, ToolServer>();
  readonly #revisions = new Map<string, number>();
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly options: ModuleOptions) {}

  /** Gives back the module's name. */
  addModule(path: string): string {
    const name = relative('', path);
    if (!this.#servers.has(name))
      this.#servers.set(name, new ToolModule(name, resolve(path), this.options, () => this.#changed(name)));
    return name;
  }

  async addMcpConfig(path: string): Promise<void> {
    const [{ Connection }, { readMcpConfig }] = await Promise.all([
      import('../mcp/connection'),
      import('../mcp/config'),
    ]);
    for (const [name, config] of await readMcpConfig(path))
      this.#servers.set(name, new Connection(name, config, () => this.#changed(name)));
  }

  get all(): ToolServerInfo[] {
    return Array.from(this.#servers, ([name, { isModule }]) => ({
      name,
      isModule,
      revision: this.revisionOf(name),
    }));
  }

  revisionOf(name: string): number {
    return this.#revisions.get(name) ?? 0;
  }

  named(name: string): ToolServer | undefined {
    return this.#servers.get(name);
  }

  /** Undefined where the binding names no server that is here. */
  async call(
    { server: name, tool, isModule = false }: ToolBinding,
    { id, input }: Pick<ToolCall, 'id' | 'input'>,
    signal: AbortSignal,
  ): Promise<ToolResult | undefined> {
    const server = this.named(name);
    if (server?.isModule !== isModule) return undefined;
    if (!sameJson(input, JSON.parse(stringifyJson(input))))
      return { content: 'Not sent: an integer beyond 2^53 in this input would be rounded.', isError: true };
    return server.call({ id, name: tool, input }, signal);
  }

  async nextChange(signal: AbortSignal): Promise<void> {
    await once(this.#changes, 'change', { signal });
  }

  async close(): Promise<void> {
    await Promise.allSettled(Array.from(this.#servers.values(), (server) => server.close()));
  }

  #changed(name: string): void {
    this.#revisions.set(name, this.revisionOf(name) + 1);
    this.#changes.emit('change');
  }
}
