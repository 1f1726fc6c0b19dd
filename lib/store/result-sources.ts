import { runMockJob } from '@/lib/platform/mock-browser';
import { createResultSources } from '@/lib/tools/sources';

export const resultSources = createResultSources({ runMockJob });
