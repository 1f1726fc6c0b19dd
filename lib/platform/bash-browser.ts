import { SHELL_TIME_LIMIT_MS, type RunShellJob } from '@/lib/tools/sandbox/shell-job';
import { browserThread } from './browser-thread';
import { killableWorker } from './killable';

export const runShellJob: RunShellJob = killableWorker(
  () => browserThread(new Worker(new URL('./bash.worker.ts', import.meta.url), { type: 'module' })),
  SHELL_TIME_LIMIT_MS,
);
