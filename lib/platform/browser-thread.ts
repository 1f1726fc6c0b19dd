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
