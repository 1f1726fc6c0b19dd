import { executorOf, resultSourceKindOf, type ResultSourceKind } from './kinds';
import type { RunMockJob } from './mocks/job';
import { mockSource } from './mocks/mock';
import type { ResultSource, ResultSources } from './source';

/** What differs between the page and the command line. A kind that is left out leaves its calls to the user. */
export interface ToolRuntime extends Partial<Record<ResultSourceKind, ResultSources>> {
  /** Runs functions and makes fake data, in a worker that can be killed. */
  readonly runMockJob: RunMockJob;
}

export function createResultSources(runtime: ToolRuntime): ResultSources {
  return (tool) => {
    const { source } = tool;
    if (source?.kind !== 'rules') return runtime[resultSourceKindOf(tool)]?.(tool);
    const mock = mockSource(tool, runtime.runMockJob);
    const sandbox = source.otherwise && executorOf(tool) === 'sandbox' && runtime.sandbox?.(tool);
    return sandbox ? inTurn(mock, sandbox) : mock;
  };
}

function inTurn(mock: ResultSource, sandbox: ResultSource): ResultSource {
  return async (...request) => {
    const mocked = await mock(...request);
    if (mocked?.output) return mocked;
    const executed = await sandbox(...request);
    return executed && { ...executed, changes: { ...mocked?.changes, ...executed.changes } };
  };
}
