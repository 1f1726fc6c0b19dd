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
  summary:
    'While a server call or its code waits for client results, the reply holds nothing but those results.',
  cause:
    'A reminder or the user’s next words were added after the results. That closes the turn before the server can finish. Send them once the next response is in.',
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
      message: `This \`${typeOf(first.block)}\` block closes the turn while the \`${waiting.name}\` call \`${waiting.id}\` has yet to finish.`,
      apiError: unfinishedError(waiting),
      fix({ rounds, pairing }) {
        const wasAbandoned = round !== rounds.at(-1) && !strayResultOf(waiting, pairing);
        return wasAbandoned
          ? dropBlocks('Remove the server call, which never finished', [waiting])
          : fold(extra, last, round);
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
    'Remove what follows the results',
    extra.filter((site) => !fits(site)),
  );
  if (kept.length === 0) return lost;
  const end = blockPath(last, 'content', last.block.content ? contentBlocks(last.block.content).length : 0);
  return {
    ...lost,
    title: 'Move it to the end of the last result',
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
