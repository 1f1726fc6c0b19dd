import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import './environment';
import { startStub } from './server-stub';

export interface Loopstep {
  /** As printed, with the launch token. */
  readonly url: string;
  readonly origin: string;
  readonly token: string;
  /** All that it has printed, on either stream. */
  readonly output: () => string;
  readonly stop: (signal?: NodeJS.Signals) => Promise<void>;
}

const BUILT_COMMAND = fileURLToPath(new URL('../../bin/loopstep.js', import.meta.url));

/**
 * Starts the built command on a free port, unless `args` name one. It inherits no key and no proxy, and
 * unless it is given an upstream it gets one on loopback that refuses everything.
 */
export async function startLoopstep(
  args: readonly string[] = [],
  env: Readonly<Record<string, string>> = {},
  command = BUILT_COMMAND,
): Promise<Loopstep> {
  const upstream = await startStub((_request, response) => response.writeHead(503).end());
  const child = spawn(process.execPath, [command, '--no-open', '--port', '0', ...args], {
    env: { ...process.env, ANTHROPIC_BASE_URL: upstream.origin, ...env },
  });
  const closed = once(child, 'close');
  const exited = once(child, 'exit').finally(() => upstream.close());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const firstLine = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (firstLine.done) throw new Error(`loopstep did not start: ${await closed.then(() => output)}`);
  const { href, origin, hash } = new URL(firstLine.value);
  return {
    url: href,
    origin,
    token: hash.replace('#token=', ''),
    output: () => output,
    async stop(signal) {
      child.kill(signal);
      await exited;
    },
  };
}
