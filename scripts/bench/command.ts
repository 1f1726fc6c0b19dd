import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export interface Measured {
  readonly status: number | null;
  readonly stderr: string;
  /** Seconds on all threads, without those of child processes. Not a number where the command crashed. */
  readonly cpu: number;
  readonly peakMB: number;
}

const REPORT_USAGE = `import { isMainThread } from 'node:worker_threads';
import { writeSync } from 'node:fs';
if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Runs the built command. Its standard output is thrown away, unless a file is named for it. */
export async function measureCommand(
  args: readonly string[],
  files: { stdin?: string; stdout?: string } = {},
): Promise<Measured> {
  const stdio = [
    files.stdin ? openSync(files.stdin, 'r') : 'ignore',
    files.stdout ? openSync(files.stdout, 'w') : 'ignore',
  ] as const;
  const child = spawn(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(REPORT_USAGE)}`, 'bin/loopstep.js', ...args],
    { stdio: [...stdio, 'pipe', 'pipe'], timeout: 120_000, killSignal: 'SIGKILL' },
  );
  const [stderr, usage] = await Promise.all([
    text(child.stdio[2] as Readable),
    text(child.stdio[3] as Readable),
    once(child, 'close'),
  ]);
  for (const file of stdio) if (file !== 'ignore') closeSync(file);
  const used = JSON.parse(usage || '{}') as NodeJS.ResourceUsage;
  return {
    status: child.exitCode,
    stderr,
    cpu: (used.userCPUTime + used.systemCPUTime) / 1e6,
    peakMB: (used.maxRSS * 1024) / 1e6,
  };
}
