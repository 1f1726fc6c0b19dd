import { familyOf } from '@/lib/protocol/tools';
import type { ResultSource, ResultSources } from '@/lib/tools/source';
import type { RunShellJob } from './shell-job';

/** memory, text_editor and bash. Each is loaded by its first call. */
export function sandboxSources(runShellJob: RunShellJob): ResultSources {
  return ({ definition }) => {
    switch (familyOf(definition)) {
      case 'memory':
        return lazily(async () => (await import('./memory')).memorySource);
      case 'text_editor':
        return lazily(async () => (await import('./text-editor')).textEditorSource(definition));
      case 'bash':
        return lazily(async () => (await import('./bash')).bashSource(runShellJob));
      default:
        return undefined;
    }
  };
}

function lazily(load: () => Promise<ResultSource>): ResultSource {
  return async (call, state, signal) => (await load())(call, state, signal);
}
