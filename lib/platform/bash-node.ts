import { SHELL_TIME_LIMIT_MS, type RunShellJob } from '@/lib/tools/sandbox/shell-job';
import { killableWorker } from './killable';
import { nodeThread } from './node-thread';

export const runShellJob: RunShellJob = killableWorker(() => nodeThread('bash'), SHELL_TIME_LIMIT_MS);
