import { asObject } from '@/lib/protocol/json';
import { CHARACTERS_PER_TOKEN } from '@/lib/protocol/usage';
import { formatCount } from '@/lib/util/count';
import { hasBeta } from '../request';
import { memoByRound } from '../rounds';
import type { Rule } from '../rule';
import { oversize, sizeOfBlocks } from '../size';

const MAX_MESSAGES = 100_000;

const sizeOf = memoByRound(({ turnBlocks, followUpBlocks }) =>
  sizeOfBlocks([...turnBlocks, ...followUpBlocks].map(({ block }) => block)),
);

export const requestSize: Rule = {
  id: 'request-size',
  severity: 'error',
  summary:
    'A request has at most 100,000 messages and 32 MB, and fits the model’s context window. Sizes are estimated, so they only warn.',
  cause:
    'Every result stays in the history and is sent again on each turn. Cut large results short, or clear or summarise old ones.',
  wording: [
    'prompt is too long',
    'request_too_large',
    'Request exceeds the maximum',
    'exceed context limit',
    'List should have at most 100000',
  ],
  example: {
    model: 'claude-haiku-4-5',
    messages: [{ role: 'user', content: '(more than 200,000 tokens of text)' }],
  },

  request(request) {
    const { rounds, pairing, model, params, lacksSetup } = request;
    // A transcript holds more than was ever sent at once.
    if (lacksSetup) return undefined;
    const path = ['messages'];
    if (pairing.entries.length > MAX_MESSAGES) {
      return {
        path,
        message: `There are ${formatCount(pairing.entries.length)} messages. The limit is 100,000.`,
        apiError: `messages: List should have at most ${MAX_MESSAGES} items`,
      };
    }
    let text = 0;
    let bytes = 0;
    for (const size of rounds.map(sizeOf)) {
      text += size.text;
      bytes += size.bytes;
    }
    const message = oversize(bytes);
    if (message) return { path, severity: 'warning', message, apiError: 'request_too_large' };
    const tokens = Math.round(text / CHARACTERS_PER_TOKEN);
    return (
      model &&
      tokens > model.contextWindow &&
      !hasBeta(request, 'context-1m') &&
      !asObject(params.context_management).edits && {
        path,
        severity: 'warning',
        message: `The messages hold roughly ${formatCount(tokens)} tokens, and the model’s window is ${formatCount(model.contextWindow)}.`,
        apiError: `prompt is too long: ${tokens} tokens > ${model.contextWindow} maximum`,
      }
    );
  },
};
