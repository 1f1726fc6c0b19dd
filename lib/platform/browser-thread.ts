import { wrap, type Remote } from 'comlink';
import type { Thread } from './killable';

/** The bundler finds a worker only by a literal `new Worker(new URL(…))`, so the caller makes it. */
export function browserThread(worker: Worker): Thread {
  return {
    endpoint: worker,
    crashed: new Promise((_resolve, reject) => {
      worker.addEventListener('error', ({ message }) =>
        reject(new Error(message || 'Its worker could not be loaded. Check the connection and try again.')),
      );
    }),
    terminate: () => worker.terminate(),
  };
}

/** For a worker that does one job, and is then ended. */
export async function askOnce<Api, Result>(
  worker: Worker,
  ask: (api: Remote<Api>) => Promise<Result>,
): Promise<Result> {
  try {
    return await Promise.race([ask(wrap<Api>(worker)), browserThread(worker).crashed]);
  } finally {
    worker.terminate();
  }
}
