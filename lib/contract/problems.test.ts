import { expect, test } from 'vitest';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { assistant, call, QUESTION, result, user } from './examples';
import { problemBeside, problemsIn } from './problems';

test('problems come in the order of the timeline, each once, and stepping goes round', () => {
  const messages = [QUESTION, assistant('Looking.', call()), user({ ...result(), is_error: true })];
  const sent = messages.reduce((open, message) => appendMessage(open, message), newConversation(''));
  const failed = appendExchange(sent, 'api', BLANK_SETUP, { failure: { type: 'api_error', message: '' } });
  const problems = problemsIn(failed.tree, storyHistoryOf(failed), [
    { severity: 'warning', path: ['messages', 2] },
    { severity: 'error', path: ['messages', 1, 'content', 1, 'input'] },
    { severity: 'error', path: ['tools', 0] },
    { severity: 'advice', path: ['messages', 0] },
  ]);
  expect(problems).toEqual([
    { message: 1, block: 1 },
    { message: 2, block: 0 },
    { message: 2, attempt: 0 },
  ]);
  expect(problemBeside(problems, problems[2], 1)).toBe(problems[0]);
  expect(problemBeside(problems, problems[2], -1)).toBe(problems[1]);
});
