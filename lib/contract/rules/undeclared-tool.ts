import t from '@/lib/messages/en/findings';
import { call, exchange, result } from '../examples';
import { blockPath } from '../path';
import type { Rule } from '../rule';
import { callsByName } from '../tool-uses';

export const undeclaredTool: Rule = {
  id: 'undeclared-tool',
  severity: 'warning',
  get summary() {
    return t.undeclaredSummary;
  },
  get cause() {
    return t.undeclaredCause;
  },
  example: exchange([call({ name: 'get_tides' })], [result()]),

  request: (request) =>
    request.tools.length > 0 &&
    [...callsByName(request)].map(
      ([name, calls]) =>
        calls[0] &&
        name !== '' &&
        !request.toolsByName.has(name) && {
          path: blockPath(calls[0]),
          message:
            calls.length > 1 ? t.undeclaredOften({ name, count: calls.length - 1 }) : t.undeclared({ name }),
        },
    ),
};
