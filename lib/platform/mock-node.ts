import { MOCK_TIME_LIMIT_MS, type RunMockJob } from '@/lib/tools/mocks/job';
import { killableWorker } from './killable';
import { nodeThread } from './node-thread';

export const runMockJob: RunMockJob = killableWorker(() => nodeThread('mock'), MOCK_TIME_LIMIT_MS);
