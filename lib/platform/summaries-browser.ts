import type { Summarised } from '@/lib/traces/summary';
import { browserThread } from './browser-thread';
import { threadPool, type Pool } from './pool';
import type { SummaryJob } from './summaries.worker';

export type { SummaryJob };

/** Each worker holds a whole trace while it reads it, and a tab has less memory to spare than a command. */
const MOST_WORKERS = 4;

export const summaryPool = (): Pool<SummaryJob, Summarised> =>
  threadPool(
    () => browserThread(new Worker(new URL('./summaries.worker.ts', import.meta.url), { type: 'module' })),
    Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS),
  );
