import { runShellJob } from '@/lib/platform/bash-browser';
import { runMockJob } from '@/lib/platform/mock-browser';
import { remoteSources } from '@/lib/tools/remote/sources';
import { sandboxSources } from '@/lib/tools/sandbox/sources';
import { createResultSources } from '@/lib/tools/sources';
import { remoteHost } from './remote';

export const resultSources = createResultSources({
  runMockJob,
  sandbox: sandboxSources(runShellJob),
  ...remoteSources(remoteHost),
});
