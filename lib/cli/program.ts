// What `record` and `replay` share: running the user's command as if Loopstep were not there.
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import type { Keys } from '@/lib/protocol/credentials';
import { UsageError, type ExitStatus } from './command';
import { tell } from './output';

const INTERRUPTING: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'];
const FORWARDED: readonly NodeJS.Signals[] = [...INTERRUPTING, 'SIGUSR1', 'SIGUSR2'];
/** A terminal sends these to the command as well, and many programs take a second one to mean "at once". */
const FROM_KEYBOARD: readonly NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
/** Those by which Node can end quietly, as the command did. */
const RAISED_AGAIN: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];
/** As a shell gives them. */
const STATUS = { cannotRun: 126, notFound: 127, signalled: 128 };

/** SDKs will not start without one. */
const PLACEHOLDER_KEY = 'loopstep-placeholder-not-a-key';

export interface Ending {
  readonly status: number;
  readonly signal?: NodeJS.Signals;
  /** It was asked to stop, whatever status it then chose. */
  readonly wasInterrupted?: boolean;
}

export function splitAtCommand(args: string[]): { own: string[]; command: string[] } {
  const index = args.indexOf('--');
  if (index < 0 || !args[index + 1]) throw new UsageError('Give the command to run after --.');
  return { own: args.slice(0, index), command: args.slice(index + 1) };
}

export function onlyFile([file, ...others]: readonly string[]): string {
  if (!file || file === '-' || others.length > 0)
    throw new UsageError('Name one file, the recording, before --.');
  return file;
}

export const keysInEnvironment = (): Keys => [
  process.env.ANTHROPIC_API_KEY?.trim(),
  process.env.ANTHROPIC_AUTH_TOKEN?.trim(),
];

function environmentFor(origin: string, needsKey: boolean): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...process.env, ANTHROPIC_BASE_URL: origin };
  if (!needsKey && !keysInEnvironment().some(Boolean)) env.ANTHROPIC_API_KEY = PLACEHOLDER_KEY;
  // Some clients would send even a loopback request to a proxy.
  const exempt = env.no_proxy ?? env.NO_PROXY;
  if (exempt !== '*' && Object.keys(env).some((name) => /^(?:http|all)_proxy$/i.test(name)))
    env.NO_PROXY = env.no_proxy = [exempt, '127.0.0.1'].filter(Boolean).join(',');
  return env;
}

/**
 * Runs the command against `origin` with this process's streams, and passes signals on to it. Away from a terminal it
 * leads a process group, so that a signal reaches all that a wrapper such as `sh -c` has started, and just once.
 */
export async function runProgram(
  [command = '', ...args]: readonly string[],
  { origin, needsKey }: { origin: string; needsKey: boolean },
): Promise<Ending> {
  const detached = process.platform !== 'win32' && ![0, 1, 2].some(isatty);
  let wasInterrupted = false;
  const forward = (signal: NodeJS.Signals): void => {
    wasInterrupted ||= INTERRUPTING.includes(signal);
    if (!detached && FROM_KEYBOARD.includes(signal)) return;
    try {
      if (child.pid !== undefined) process.kill(detached ? -child.pid : child.pid, signal);
    } catch {
      // It has ended already.
    }
  };
  // These stay after the command has ended, so that a second Ctrl+C cannot cut the recording's last step short.
  for (const signal of FORWARDED) if (signal in constants.signals) process.on(signal, forward);
  const child = spawn(command, args, { stdio: 'inherit', env: environmentFor(origin, needsKey), detached });
  return new Promise((resolve) => {
    child.on('exit', (status, signal) =>
      resolve(
        signal
          ? { status: STATUS.signalled + constants.signals[signal], signal }
          : { status: status ?? 0, wasInterrupted },
      ),
    );
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      tell(
        `loopstep: ${command} could not be run: ${code === 'ENOENT' ? 'there is no such command' : message}.`,
      );
      resolve({ status: code === 'ENOENT' ? STATUS.notFound : STATUS.cannotRun });
    });
  });
}

/** A shell stops a script only where its command died of the signal, and not where it merely gave that status. */
export function endLike({ status, signal }: Ending): ExitStatus {
  if (signal && RAISED_AGAIN.includes(signal))
    process.once('exit', () => process.removeAllListeners(signal).kill(process.pid, signal));
  return status;
}
