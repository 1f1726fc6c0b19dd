import { pack, unpack, type Packed } from '@/lib/protocol/json';
import { doSuiteJob, type SuiteJob, type SuiteOutcome } from '@/lib/suites/job';
import { browserThread } from './browser-thread';
import { killableWorker } from './killable';

/** A suite smaller than this is read sooner than a worker starts. */
const SHORT_TEXT = 20_000;
const FEW_CASES = 200;
const LIMIT_MS = 120_000;

const inWorker = killableWorker<Packed<SuiteJob>, Packed<SuiteOutcome>>(
  () => browserThread(new Worker(new URL('./suite.worker.ts', import.meta.url), { type: 'module' })),
  LIMIT_MS,
);

export async function doSuiteJobAside(job: SuiteJob): Promise<SuiteOutcome> {
  const isSmall = job.text.length < SHORT_TEXT && (job.after?.cases.length ?? 0) < FEW_CASES;
  return isSmall ? doSuiteJob(job) : unpack(await inWorker(pack(job), new AbortController().signal));
}
