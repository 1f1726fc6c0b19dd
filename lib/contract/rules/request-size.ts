import { asObject } from '@/lib/protocol/json';
import { CHARACTERS_PER_TOKEN } from '@/lib/protocol/usage';
import { formatCount } from '@/lib/util/count';
import { memoByRound, type Site } from '../rounds';
import type { Rule } from '../rule';
import { attachmentLength, MAX_REQUEST_BYTES, textLength } from '../size';

const MAX_MESSAGES = 100_000;

const sizeOf = memoByRound(({ turnBlocks, followUpBlocks }) => {
  const size = { text: 0, attachments: 0 };
  const add = ({ block }: Site): void => {
    size.text += textLength(block);
    size.attachments += attachmentLength(block);
  };
  turnBlocks.forEach(add);
  followUpBlocks.forEach(add);
  return size;
});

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

  request({ rounds, pairing, model, params, lacksSetup }) {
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
      bytes += size.text + size.attachments;
    }
    if (bytes > MAX_REQUEST_BYTES) {
      const message = `The messages hold over ${Math.floor(bytes / 1e6)} MB. Above 32 MB the API answers 413.`;
      return { path, severity: 'warning', message, apiError: 'request_too_large' };
    }
    const tokens = Math.round(text / CHARACTERS_PER_TOKEN);
    return (
      model &&
      tokens > model.contextWindow &&
      !asObject(params.context_management).edits && {
        path,
        severity: 'warning',
        message: `The messages hold roughly ${formatCount(tokens)} tokens, and the model’s window is ${formatCount(model.contextWindow)}.`,
        apiError: `prompt is too long: ${tokens} tokens > ${model.contextWindow} maximum`,
      }
    );
  },
};
