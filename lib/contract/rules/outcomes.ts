import { cacheMissOf, whyCacheMissed, type CacheMiss } from '@/lib/conversation/cache-miss';
import { changedIdsOf } from '@/lib/conversation/changed-ids';
import t from '@/lib/messages/en/findings';
import { blocksOf, isBlock, isThinking } from '@/lib/protocol/blocks';
import { asString, type Json } from '@/lib/protocol/json';
import { continuationAfter } from '@/lib/protocol/stop-reasons';
import { formatCount } from '@/lib/util/count';
import { blockPath, messagePath } from '../path';
import { holdsOnlyResults } from '../rounds';
import type { OutcomeRule } from '../rule';

// Faults that no request shows, since they lie in a response or between two requests.

const isSilent = (block: Json): boolean =>
  isThinking(block) || (isBlock(block, 'text') && !asString(block.text).trim());

const emptyResponse: OutcomeRule = {
  id: 'empty-response',
  severity: 'warning',
  get summary() {
    return t.silenceSummary;
  },
  get cause() {
    return t.silenceCause;
  },

  outcome({ entry, round, exchange }) {
    const blocks = blocksOf(entry.message);
    const { previous, turn } = round;
    // Without a `stop_reason`, a turn that holds only thinking or a blank may have been interrupted.
    const hasEnded = exchange?.response?.stop_reason === 'end_turn' || (!exchange && blocks.length === 0);
    if (
      !hasEnded ||
      !previous?.results.length ||
      !turn.every(({ message }) => blocksOf(message).every(isSilent))
    )
      return undefined;
    return {
      path: messagePath(entry),
      message: blocks.some(isThinking) ? t.onlyThinking : t.emptyResponse,
      explains: ['empty-content'],
      ...(!holdsOnlyResults(previous) && {
        cause: t.textAfterResults,
      }),
    };
  },
};

const stopWithoutCall: OutcomeRule = {
  id: 'stop-without-call',
  severity: 'warning',
  get summary() {
    return t.noCallSummary;
  },
  get cause() {
    return t.noCallCause;
  },

  outcome: ({ entry, round, exchange }) =>
    exchange?.response?.stop_reason === 'tool_use' &&
    round.calls.length === 0 && {
      path: messagePath(entry),
      message: t.noCall,
    },
};

const cutOffCall: OutcomeRule = {
  id: 'cut-off-call',
  severity: 'warning',
  get summary() {
    return t.cutOffSummary;
  },
  get cause() {
    return t.cutOffCause;
  },

  outcome({ entry, exchange }) {
    const reason = asString(exchange?.response?.stop_reason);
    const isCutOff = continuationAfter(reason) === 'truncated';
    return entry.calls.map((made) => {
      const place = { path: blockPath(made), explains: ['input-mismatch', 'repeated-call'] };
      if (isCutOff && made.index === blocksOf(entry.message).length - 1) {
        return {
          ...place,
          message: t.cutOff({ name: made.name, reason }),
          ...(reason !== 'max_tokens' && {
            cause: t.windowFull,
          }),
        };
      }
      return (
        exchange?.fragments?.[made.index] !== undefined && {
          ...place,
          message: t.inputBroken({ name: made.name }),
          cause: t.inputBrokenCause,
        }
      );
    });
  },
};

const changedIds: OutcomeRule = {
  id: 'changed-ids',
  severity: 'warning',
  summary: 'A result keeps its id from one request to the next.',
  cause:
    'The ids are made afresh each time the history is converted or loaded, which loses the cache. Store the API’s own ids.',

  outcome({ tree, exchange, isInPlace }) {
    const [first, ...others] = exchange && isInPlace ? changedIdsOf(tree, exchange) : [];
    if (!first) return undefined;
    const more = others.length > 0 ? ` The same goes for ${formatCount(others.length)} more.` : '';
    return {
      path: ['messages', first.message, 'content', first.block],
      message: `In the request before, this result answered \`${first.before}\`. Now it answers \`${first.now}\`.${more}`,
      ...(first.isSwapped && {
        cause:
          'Results are matched to calls by their position, and the order changed. The model now reads each under the wrong call.',
      }),
    };
  },
};

/** Less than this is the ordinary loss at the end of a prompt, such as thinking that a new turn sheds. */
const NOTABLE_TOKENS = 1024;

const CACHE_CAUSES: Record<CacheMiss['reason'], string | undefined> = {
  changed: undefined,
  reordered:
    'The tools, or their keys, come from a set, a map or several servers in no fixed order. Sort them.',
  unmarked: 'The code that sets `cache_control` did not run for this request.',
  expired: 'An entry lasts five minutes from its last use, or an hour with `ttl: "1h"`.',
  unknown: 'The entry may have expired, or the marker moved more than 20 blocks past it.',
};

export const lostCache: OutcomeRule = {
  id: 'lost-cache',
  severity: 'warning',
  summary: 'A request should read from the cache what the request before it had cached.',
  cause:
    'Something early in the prompt differs from one request to the next, such as a time, an id or a trimmed result. The cache holds only an exact prefix, so put what changes last.',

  outcome({ entry, tree, exchange, isInPlace }) {
    // A trace that holds no requests cannot show a cause in the user's code.
    const miss = exchange && isInPlace && !exchange.inferred && cacheMissOf(tree, exchange);
    if (!miss || miss.lostTokens < NOTABLE_TOKENS) return undefined;
    return {
      path:
        miss.changedAt?.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step)) ??
        messagePath(entry),
      message: `The request for messages.${entry.index} did not read ${formatCount(miss.lostTokens)} tokens that were cached. ${whyCacheMissed(miss)}`,
      cause: CACHE_CAUSES[miss.reason],
    };
  },
};

export const OUTCOME_RULES: readonly OutcomeRule[] = [
  cutOffCall,
  stopWithoutCall,
  emptyResponse,
  changedIds,
  lostCache,
];
