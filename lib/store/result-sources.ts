import { runShellJob } from '@/lib/platform/bash-browser';
import { runMockJob } from '@/lib/platform/mock-browser';
import { remoteSources, type RemoteHost } from '@/lib/tools/remote/sources';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import type { ResultSources } from '@/lib/tools/source';
import { createResultSources } from '@/lib/tools/sources';
import { remoteHost } from './remote';

const sourcesThrough = (host: RemoteHost): ResultSources =>
  createResultSources({ runMockJob, sandbox: sandboxSources(runShellJob), ...remoteSources(host) });

export const resultSources = sourcesThrough(remoteHost);

/** For work whose real calls the user has allowed as a whole. Any beyond that number go unanswered. */
export function resultSourcesAllowing(mostCalls: number): ResultSources {
  let calls = 0;
  return sourcesThrough({ ...remoteHost, takeApproval: () => ++calls <= mostCalls });
}
