import { sourceKindOf } from './describe';
import type { RunMockJob } from './mocks/job';
import { mockSource } from './mocks/mock';
import type { ResultSources } from './source';

/** What differs between the page and the command line. */
export interface ToolRuntime {
  /** Runs functions and makes fake data, in a worker that can be killed. */
  readonly runMockJob: RunMockJob;
  /** The sandbox, Chromium, MCP. Each is offered the tools that are neither mocked nor left to the user. */
  readonly executors?: readonly ResultSources[];
}

export function createResultSources({ runMockJob, executors = [] }: ToolRuntime): ResultSources {
  return (tool) => {
    const kind = sourceKindOf(tool);
    if (kind === 'manual') return undefined;
    if (kind === 'rules') return mockSource(tool, runMockJob);
    return executors.map((sourceFor) => sourceFor(tool)).find(Boolean);
  };
}
