import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ToolResult } from '@/lib/conversation/result-source';
import type { ToolListing } from '@/lib/local-api/remote-tools';
import type { ToolCall } from '@/lib/tools/source';
import type { ToolServer } from '../tool-server';
import { ModuleProcess } from './module-process';
import { SourceWatcher } from './source-watcher';

export interface ModuleOptions {
  /** How long a handler may take. */
  readonly timeoutMs: number;
  /** Whether a module is loaded again when it, or a file that it imports, is saved. */
  readonly watch: boolean;
  /** Gets what the module prints. */
  readonly log: (line: string) => void;
}

const NOT_LOADED: ToolListing = { tools: [] };

const withShortPaths = (text: string): string =>
  text.replaceAll(`${pathToFileURL('').href}/`, '').replaceAll(process.cwd() + sep, '');

/** The tools that a TypeScript or JavaScript file exports. A version takes over only once it has loaded. */
export class ToolModule implements ToolServer {
  readonly isModule = true;
  readonly #processes = new Set<ModuleProcess>();
  readonly #watcher: SourceWatcher | undefined;
  #listing = NOT_LOADED;
  #current: ModuleProcess | undefined;
  /** Started ahead, so that a save does not wait for Node, the loader and the SDKs. */
  #spare: ModuleProcess | undefined;
  #loading: { readonly process: ModuleProcess; readonly done: Promise<void> } | undefined;
  #loadedAt = 0;
  #isClosed = false;

  constructor(
    private readonly name: string,
    private readonly path: string,
    private readonly options: ModuleOptions,
    private readonly onChange: () => void,
  ) {
    if (!existsSync(path)) throw new Error(`Cannot load tools from ${name}: there is no such file.`);
    this.#watcher = options.watch ? new SourceWatcher(() => this.#load()) : undefined;
  }

  async list(): Promise<ToolListing> {
    if (!this.#loadedAt) this.#load();
    await this.#settled();
    return this.#listing;
  }

  async call(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    if (!this.#loading && !this.#current?.takesCalls) this.#load();
    await this.#settled();
    if (signal.aborted) return { content: 'The call was stopped.', isError: true };
    if (this.#current?.takesCalls) return this.#current.call(call, signal, this.options.timeoutMs);
    return { content: this.#listing.error ?? `The process of ${this.name} has ended.`, isError: true };
  }

  restart(): Promise<void> {
    // The spare has read the tsconfig and the libraries already, and those may be what has changed.
    this.#spare?.retire();
    this.#load();
    return this.#settled();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#watcher?.close();
    await Promise.all(Array.from(this.#processes, (process) => process.stop()));
  }

  async #settled(): Promise<void> {
    while (this.#loading) await this.#loading.done;
  }

  #load(): void {
    if (this.#isClosed) return;
    this.#loading?.process.retire();
    this.#loadedAt = Date.now();
    this.#watcher?.renew();
    this.#watcher?.add([this.path], this.#loadedAt);
    const process = this.#spare?.takesCalls ? this.#spare : this.#start();
    this.#spare = undefined;
    this.#loading = { process, done: process.load().then((listing) => this.#finish(process, listing)) };
  }

  #finish(process: ModuleProcess, listing: ToolListing): void {
    if (this.#loading?.process !== process) return;
    this.#loading = undefined;
    const isFirst = this.#listing === NOT_LOADED;
    if (listing.error === undefined) {
      this.#current?.retire();
      this.#current = process;
      this.#listing = listing;
    } else {
      process.retire();
      const cause = existsSync(this.path) ? withShortPaths(listing.error) : 'The file is no longer there.';
      const error = `Cannot load tools from ${this.name}.\n${cause}`;
      this.#listing = { ...this.#listing, error };
    }
    if (this.#watcher && !this.#isClosed) {
      if (this.#listing.error) this.options.log(this.#listing.error);
      this.#watcher.watchesNeighbours = listing.error !== undefined;
      this.#spare = this.#start();
      this.#spare.warmLike(this.#current ?? process);
    }
    if (!isFirst) this.onChange();
  }

  #start(): ModuleProcess {
    const process = new ModuleProcess(this.path, {
      onLine: (line) => this.options.log(`[${this.name}] ${withShortPaths(line)}`),
      onFiles: (paths) => this.#isClosed || this.#watcher?.add(paths, this.#loadedAt),
    });
    this.#processes.add(process);
    void process.closed.then(() => this.#processes.delete(process));
    return process;
  }
}
