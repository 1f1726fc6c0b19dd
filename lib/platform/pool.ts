import { wrap } from 'comlink';
import type { Thread } from './killable';

export interface Pool<Job, Result> {
  /** Rejects if the job's thread dies, or the pool has ended. Other jobs go on in a new thread. */
  run(job: Job): Promise<Result>;
  /** Ends the threads, which frees all that they held. */
  end(): void;
}

/** Threads that each expose one function. There is one for each job under way, so the caller sets their number. */
export function threadPool<Job, Result>(start: () => Thread): Pool<Job, Result> {
  const idle: Thread[] = [];
  const failures = new Map<Thread, (reason: unknown) => void>();
  let hasEnded = false;

  function drop(thread: Thread, reason: unknown): void {
    thread.terminate();
    if (idle.includes(thread)) idle.splice(idle.indexOf(thread), 1);
    failures.get(thread)?.(reason);
    failures.delete(thread);
  }

  function connect(): Thread {
    const thread = start();
    thread.crashed.catch((error: unknown) => drop(thread, error));
    return thread;
  }

  const calls = new WeakMap<Thread, (job: Job) => Promise<Result>>();
  return {
    run: (job) =>
      new Promise((resolve, reject) => {
        if (hasEnded) throw new Error('The reading was stopped.');
        const thread = idle.pop() ?? connect();
        const call = calls.get(thread) ?? (wrap(thread.endpoint) as unknown as (job: Job) => Promise<Result>);
        calls.set(thread, call);
        failures.set(thread, reject);
        void call(job)
          .finally(() => idle.push(thread))
          .then(resolve, reject);
      }),
    end() {
      hasEnded = true;
      for (const thread of failures.keys()) drop(thread, new Error('The reading was stopped.'));
    },
  };
}
