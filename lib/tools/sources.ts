import { hasSandbox, sourceKindOf } from './describe';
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
  const executorFor: ResultSources = (tool) => executors.map((sourceFor) => sourceFor(tool)).find(Boolean);
  return (tool) => {
    const { source } = tool;
    if (source?.kind !== 'rules') return sourceKindOf(tool) === 'manual' ? undefined : executorFor(tool);
    const mock = mockSource(tool, runMockJob);
    const sandbox = source.otherwise && hasSandbox(tool) && executorFor({ ...tool, source: undefined });
    return sandbox ? async (...request) => (await mock(...request)) ?? sandbox(...request) : mock;
  };
}
