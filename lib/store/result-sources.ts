import { runMockJob } from '@/lib/platform/mock-browser';
import { createResultSources } from '@/lib/tools/sources';

/** What answers tools in the page. */
export const resultSources = createResultSources({ runMockJob, executors: [] });
