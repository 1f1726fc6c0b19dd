import { startLoopstep, type Loopstep } from './server';
import { test as base } from './workbench';

/** `start` gives a server that lasts as long as the test. */
export const test = base.extend<{ start: typeof startLoopstep }>({
  start: async ({ bench }, provide) => {
    const started: Loopstep[] = [];
    await provide(async (...args) => started[started.push(await startLoopstep(...args)) - 1]!);
    // A page that outlived its server could fail to load a worker.
    await bench.page.close();
    await Promise.all(started.map(({ stop }) => stop()));
  },
});
