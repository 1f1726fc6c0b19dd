import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';

export interface ChildCommand {
  readonly command: string;
  readonly args?: readonly string[];
  /** It gets these and `basics`, and nothing else of ours. */
  readonly env?: Readonly<Record<string, string>>;
  /** Variables that are no secret, such as PATH and HOME. */
  readonly basics?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

const STDERR_KEPT = 2000;
const SHORTEST_SECRET = 12;
const AFTER_END_OF_INPUT_MS = 500;
const AFTER_SIGTERM_MS = 1500;
const IS_WINDOWS = process.platform === 'win32';

/**
 * A user's program that is spoken to over its standard streams, in whatever protocol. It leads a process group of
 * its own, since `sh -c`, `npx` and their like do not pass a signal on to the program that does the work.
 */
export class Child {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once it has ended and all of its output has been read. */
  readonly closed: Promise<void>;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #secrets: readonly [name: string, value: string][];
  #stderr = '';
  #ending = '';
  #stopping: Promise<void> | undefined;

  /** With `ipc`, a Node program also gets a `channel`, which leaves it free to print. */
  constructor({ command, args = [], env, basics, cwd }: ChildCommand, channel?: 'ipc') {
    const child = spawn(command, args, {
      cwd,
      env: { ...basics, ...env } as NodeJS.ProcessEnv,
      stdio: channel ? ['pipe', 'pipe', 'pipe', channel] : 'pipe',
      detached: !IS_WINDOWS,
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    this.#process = child;
    this.#secrets = Object.entries(env ?? {}).filter(([, value]) => value.length >= SHORTEST_SECRET);
    this.stdin = child.stdin.on('error', () => {});
    this.stdout = child.stdout;
    this.stderr = child.stderr;
    this.closed = new Promise((resolve) => child.on('close', () => resolve()));
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT)));
    child.on('error', ({ message }) => {
      this.#ending = `It could not be started${cwd ? ` in ${cwd}` : ''}: ${message}.`;
    });
    child.on('exit', (status, signal) => {
      if (!this.#stopping)
        this.#ending = signal ? `It was ended by ${signal}.` : `It exited with status ${status}.`;
      void this.stop();
    });
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  get channel(): Pick<ChildProcess, 'send' | 'on'> {
    return this.#process;
  }

  /** How it ended, if it did so by itself, and the last of its standard error. */
  report(): string {
    // This may go to the model, and a program that crashes may print the token that it was given.
    const said = this.#secrets
      .reduce((text, [name, value]) => text.replaceAll(value, `[${name}]`), this.#stderr)
      .trim();
    return [this.#ending, said && `Its standard error ends:\n${said}`].filter(Boolean).join(' ');
  }

  /** Ends it and whatever it has started: by closing its input, then by SIGTERM, then by SIGKILL. */
  stop(): Promise<void> {
    return (this.#stopping ??= this.#escalate());
  }

  async #escalate(): Promise<void> {
    const allow = (ms: number): Promise<void> =>
      Promise.race([this.closed, sleep(ms, undefined, { ref: false })]);
    this.stdin.end();
    await allow(AFTER_END_OF_INPUT_MS);
    this.#signalAll('SIGTERM');
    await allow(AFTER_SIGTERM_MS);
    this.#signalAll('SIGKILL');
    // A process that has left the group may hold these open, and Node would wait for it.
    for (const stream of this.#process.stdio) stream?.destroy();
  }

  #signalAll(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.#process;
    if (pid === undefined) return;
    try {
      if (!IS_WINDOWS) process.kill(-pid, signal);
      else if (exitCode === null) spawn.sync('taskkill', ['/pid', String(pid), '/t', '/f']);
    } catch {
      // The group is empty already.
    }
  }
}
