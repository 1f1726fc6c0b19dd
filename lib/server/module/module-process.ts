import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ToolResult } from '@/lib/conversation/result-source';
import type { ToolListing } from '@/lib/local-api/remote-tools';
import type { ToolCall } from '@/lib/tools/source';
import { Child } from '../child';
import { environmentForOwnCode } from '../environment';
import type { FromHost, ToHost } from './messages';

const LOAD_MS = 60_000;
/** How long a handler has to heed its signal, before its process counts as stuck. */
const AFTER_ABORT_MS = 1000;

/** The host lies beside this file: as source, or in the built command as a bundle. */
function hostArguments(): string[] {
  const isSource = import.meta.url.endsWith('.ts');
  const host = fileURLToPath(new URL(`module-host.${isSource ? 'ts' : 'js'}`, import.meta.url));
  const loader = isSource ? ['--import', pathToFileURL(createRequire(host).resolve('tsx')).href] : [];
  return ['--experimental-import-meta-resolve', ...loader, host];
}

/** The loader would look in the working folder, which need not be the module's project. */
function tsconfigAbove(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const tsconfig = join(folder, 'tsconfig.json');
  return existsSync(tsconfig) ? tsconfig : tsconfigAbove(folder);
}

interface Listeners {
  readonly onLine: (line: string) => void;
  readonly onFiles: (paths: readonly string[]) => void;
}

/** One version of a module, in a process of its own. It can be started before there is anything to load. */
export class ModuleProcess {
  readonly closed: Promise<void>;
  readonly #child: Child;
  readonly #calls = new Map<number, (result: ToolResult) => void>();
  #onLoaded: ((listing: ToolListing) => void) | undefined;
  #libraries: readonly string[] = [];
  #serial = 0;
  #isRetired = false;

  constructor(
    private readonly path: string,
    { onLine, onFiles }: Listeners,
  ) {
    const tsconfig = tsconfigAbove(path);
    const env = { ...(tsconfig && { TSX_TSCONFIG_PATH: tsconfig }), ...environmentForOwnCode() };
    const child = new Child({ command: process.execPath, args: hostArguments(), env }, 'ipc');
    this.#child = child;
    for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
    child.channel.on('message', (message: FromHost) => {
      if (message.kind === 'files') onFiles(message.paths);
      else if (message.kind === 'result') this.#calls.get(message.serial)?.(message.result);
      else {
        this.#libraries = message.libraries;
        this.#onLoaded?.(message.listing);
      }
    });
    this.closed = child.closed.then(() => {
      this.#isRetired = true;
      this.#onLoaded?.({ tools: [], error: `Its process ended. ${child.report()}`.trim() });
      const content = `The tool's process ended before it answered. ${child.report()}`.trim();
      for (const settle of this.#calls.values()) settle({ content, isError: true });
    });
  }

  /** False once it has ended, or is only finishing its calls. */
  get takesCalls(): boolean {
    return !this.#isRetired;
  }

  /** Loads, ahead of the module, the libraries that an earlier version used. */
  warmLike(earlier: ModuleProcess): void {
    this.#send({ kind: 'warm', libraries: earlier.#libraries });
  }

  load(): Promise<ToolListing> {
    return new Promise((resolve) => {
      const error = `It was still being imported after ${LOAD_MS / 1000} s.`;
      setTimeout(() => resolve({ tools: [], error }), LOAD_MS).unref();
      this.#onLoaded = resolve;
      this.#send({ kind: 'load', path: this.path });
    });
  }

  call(call: ToolCall, signal: AbortSignal, timeoutMs: number): Promise<ToolResult> {
    const serial = this.#serial++;
    return new Promise((resolve) => {
      const settle = (result: ToolResult): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', onAbort);
        this.#calls.delete(serial);
        if (this.#isRetired) this.retire();
        resolve(result);
      };
      // A handler that does not come back may be spinning, and then the process would answer nothing more.
      const giveUp = (content: string): void => {
        this.#isRetired = true;
        this.#send({ kind: 'abort', serial });
        settle({ content, isError: true });
      };
      const onAbort = (): void => {
        this.#send({ kind: 'abort', serial });
        clearTimeout(timer);
        timer = setTimeout(giveUp, AFTER_ABORT_MS, 'The call was stopped.');
      };
      let timer = setTimeout(
        giveUp,
        timeoutMs,
        `The tool timed out, after ${timeoutMs / 1000} s with no answer.`,
      );
      signal.addEventListener('abort', onAbort);
      this.#calls.set(serial, settle);
      this.#send({ kind: 'call', serial, call });
    });
  }

  /** Ends it once the calls that it has are answered. */
  retire(): void {
    this.#isRetired = true;
    if (this.#calls.size === 0) void this.stop();
  }

  stop(): Promise<void> {
    return this.#child.stop();
  }

  #send(message: ToHost): void {
    // Where the process has gone, `closed` says so.
    this.#child.channel.send(message, () => {});
  }
}
