import { dropField } from '../fixes';
import { continuesThread } from '../request';
import type { Rule } from '../rule';

export const threadSetup: Rule = {
  id: 'thread-setup',
  severity: 'warning',
  summary:
    'A request that continues a thread sends no `tools` or `system`. The thread holds those that it was created with.',
  cause: '`thread` was added to a loop that sends its whole set-up on each turn.',
  wording: ['thread_fingerprint_mismatch', 'from the request that created this Thread'],
  example: { thread: { type: 'continue', previous_message_id: 'msg_01' } },

  request: (request) =>
    continuesThread(request) &&
    ['tools', 'system'].map(
      (key) =>
        (key === 'tools' ? request.tools.length > 0 : request.params[key] !== undefined) && {
          path: [key],
          message: `This request continues a thread, so it should not send \`${key}\` again.`,
          fix: () => dropField([key]),
        },
    ),
};
