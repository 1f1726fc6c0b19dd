import { expose } from 'comlink';
import { pack, unpack, type Packed } from '@/lib/protocol/json';
import { doSuiteJob, type SuiteJob, type SuiteOutcome } from '@/lib/suites/job';
import type { WorkerApi } from './killable';

expose({
  prepare: async () => {},
  run: async (job) => pack(await doSuiteJob(unpack(job))),
} satisfies WorkerApi<Packed<SuiteJob>, Packed<SuiteOutcome>>);
