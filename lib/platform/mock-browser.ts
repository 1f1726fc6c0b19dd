import { MOCK_TIME_LIMIT_MS, type RunMockJob } from '@/lib/tools/mocks/job';
import { browserThread } from './browser-thread';
import { killableWorker } from './killable';

export const runMockJob: RunMockJob = killableWorker(
  () => browserThread(new Worker(new URL('./mock.worker.ts', import.meta.url), { type: 'module' })),
  MOCK_TIME_LIMIT_MS,
);
