import { labelOf } from '@/lib/protocol/tools';
import { cannotRewind } from '@/lib/tools/kinds';
import type { ResultSources } from '@/lib/tools/source';
import { plural } from '@/lib/util/count';
import { useRemote } from '../remote';
import { resultSourcesAllowing } from '../result-sources';

/** A real call that gets no result stops the suite, since a run that ended there would be judged as the model's doing. */
export function allowingRealCalls(mostCalls: number, stop: (reason: string) => void): ResultSources {
  const sources = resultSourcesAllowing(mostCalls);
  return (tool) => {
    const source = sources(tool);
    if (!source || !cannotRewind(tool)) return source;
    return async (call, ...rest) => {
      const result = await source(call, ...rest);
      if (result) return result;
      const why =
        useRemote.getState().obstacles.get(call.id) || `You allowed ${plural(mostCalls, 'real call')}.`;
      stop(`A call to \`${labelOf(tool.definition)}\` was not made. ${why}`);
      return undefined;
    };
  };
}
