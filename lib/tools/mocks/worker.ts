import { fakeData } from './fake';
import { loadEngine, runFunction } from './function';
import type { MockJob, MockJobResult } from './job';

/** What the mock worker does, in the browser and in Node. */
export const mockWorker = {
  async prepare(): Promise<void> {
    await loadEngine();
  },
  async run(job: MockJob): Promise<MockJobResult> {
    return job.kind === 'function' ? runFunction(job) : fakeData(job);
  },
};
