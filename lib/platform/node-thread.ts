import { parentPort, Worker, type ResourceLimits } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import type { Thread, WorkerApi } from './killable';

const SANDBOX_LIMITS: ResourceLimits = { maxOldGenerationSizeMb: 512 };

/** Starts `NAME.node-worker`, which lies `beside` a module: as source, or in the built command as a bundle. */
export function nodeThread(
  name: string,
  { beside = import.meta.url, resourceLimits = SANDBOX_LIMITS } = {},
): Thread {
  const isSource = import.meta.url.endsWith('.ts');
  const entry = new URL(`${name}.node-worker.${isSource ? 'ts' : 'js'}`, beside);
  const options = { env: {}, resourceLimits };
  const throughTsx = `import('tsx/esm/api').then((tsx) => (tsx.register(), import(${JSON.stringify(entry)})))`;
  const worker = isSource ? new Worker(throughTsx, { ...options, eval: true }) : new Worker(entry, options);
  return {
    endpoint: nodeEndpoint(worker),
    crashed: new Promise((_resolve, reject) => worker.once('error', reject)),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

/** The one call in a `*.node-worker.ts`. */
export function exposeToParent<Job, Result>(
  api: WorkerApi<Job, Result> | ((job: Job) => Promise<Result>),
): void {
  expose(api, nodeEndpoint(parentPort));
}
