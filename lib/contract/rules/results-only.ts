import t from '@/lib/messages/en/findings';
import { contentBlocks, isBlock, isFailedResult, typeOf } from '@/lib/protocol/blocks';
import { insert, remove, type Fix } from '../edits';
import { call, exchange, result, serverCall, tool, WEB_SEARCH } from '../examples';
import { blockPath } from '../path';
import { dropBlocks, strayResultOf, unfinishedError } from '../results';
import { isBefore, isProgrammatic, type Round, type Site } from '../rounds';
import type { Rule } from '../rule';

export const resultsOnly: Rule = {
  id: 'results-only',
  severity: 'error',
  get summary() {
    return t.resultsOnlySummary;
  },
  get cause() {
    return t.resultsOnlyCause;
  },
  wording: ['was found without a corresponding', 'only tool_result blocks'],
  example: { tools: [WEB_SEARCH, tool()], ...exchange([serverCall(), call()], [result(), 'Be brief.']) },

  round(round) {
    const [waiting] = round.pending;
    const last = round.results.at(-1);
    if (!waiting || !last || round.unanswered.length > 0) return undefined;
    const extra = round.followUpBlocks.filter(({ block }) => !isBlock(block, 'tool_result'));
    const [first] = extra;
    if (!first || isBefore(first, last) || first.block.text === '' || first.block.tool_use_id)
      return undefined;
    return {
      path: blockPath(first),
      message: t.closesTurn({ type: typeOf(first.block), name: waiting.name, id: waiting.id }),
      apiError: unfinishedError(waiting),
      fix({ rounds, pairing }) {
        const wasAbandoned = round !== rounds.at(-1) && !strayResultOf(waiting, pairing);
        return wasAbandoned ? dropBlocks(t.removeServerCall, [waiting]) : fold(extra, last, round);
      },
    };
  },
};

function fold(extra: readonly Site[], last: Site, round: Round): Fix {
  const takesAny = !isFailedResult(last.block) && !round.calls.some(isProgrammatic);
  const fits = ({ block }: Site): boolean =>
    !last.block.toolset_name &&
    (isBlock(block, 'text') || (takesAny && (isBlock(block, 'image') || isBlock(block, 'document'))));
  const kept = extra.filter(fits);
  const lost = dropBlocks(
    t.removeAfterResults,
    extra.filter((site) => !fits(site)),
  );
  if (kept.length === 0) return lost;
  const end = blockPath(last, 'content', last.block.content ? contentBlocks(last.block.content).length : 0);
  return {
    ...lost,
    title: t.moveIntoResult,
    edits: [
      ...lost.edits,
      ...kept.map((site) => remove(blockPath(site))),
      insert(
        end,
        kept.map(({ block }) => block),
      ),
    ],
  };
}
