import { wrap, type Endpoint } from 'comlink';
import { queue } from '@/lib/util/queue';

/** What a worker's entry file exposes. */
export interface WorkerApi<Job, Result> {
  /** Loads what the job needs. This is not timed, so a slow network or disk is not the job's fault. */
  prepare(): Promise<void>;
  run(job: Job): Promise<Result>;
}

/** A browser's worker or Node's. */
export interface Thread {
  readonly endpoint: Endpoint;
  /** Rejects if the thread cannot load, or dies. */
  readonly crashed: Promise<never>;
  /** In Node, a thread with no job must not keep the process from ending. */
  setBusy?(busy: boolean): void;
  terminate(): void;
}

export class TimeLimitError extends Error {
  constructor(limitMs: number) {
    super(`It passed the time limit of ${limitMs / 1000} s, and was stopped.`);
  }
}

/**
 * Runs jobs one at a time in a worker, which is started on first use. A job that outlasts the limit or is
 * aborted takes the worker with it, and the next job starts another.
 */
export function killableWorker<Job, Result>(
  start: () => Thread,
  limitMs: number,
): (job: Job, signal: AbortSignal) => Promise<Result> {
  let worker: { thread: Thread; api: WorkerApi<Job, Result> } | undefined;
  const inTurn = queue();
  let failJob = (_reason: unknown): void => {};

  function kill(reason: unknown): void {
    worker?.thread.terminate();
    worker = undefined;
    failJob(reason);
  }

  function connect(): NonNullable<typeof worker> {
    const thread = start();
    thread.crashed.catch((error: unknown) => worker?.thread === thread && kill(error));
    return { thread, api: wrap(thread.endpoint) as unknown as WorkerApi<Job, Result> };
  }

  async function attempt(job: Job, signal: AbortSignal): Promise<Result> {
    signal.throwIfAborted();
    const { thread, api } = (worker ??= connect());
    const killed = new Promise<never>((_resolve, reject) => (failJob = reject));
    const abort = (): void => kill(signal.reason);
    let timer: ReturnType<typeof setTimeout> | undefined;
    signal.addEventListener('abort', abort);
    thread.setBusy?.(true);
    try {
      await Promise.race([api.prepare().catch(kill), killed]);
      timer = setTimeout(() => kill(new TimeLimitError(limitMs)), limitMs);
      return await Promise.race([killed, api.run(job)]);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
      thread.setBusy?.(false);
    }
  }

  return (job, signal) => inTurn(() => attempt(job, signal));
}
