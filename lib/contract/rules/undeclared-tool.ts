import { plural } from '@/lib/util/count';
import { call, exchange, result } from '../examples';
import { blockPath } from '../path';
import type { Rule } from '../rule';
import { callsByName } from '../tool-uses';

export const undeclaredTool: Rule = {
  id: 'undeclared-tool',
  severity: 'warning',
  summary: 'Where a request declares tools, its calls should name them. The API accepts calls to others.',
  cause:
    'The tool was removed or renamed, or the model made the name up. Answer such a call with an error that lists the real names.',
  example: exchange([call({ name: 'get_tides' })], [result()]),

  request: (request) =>
    request.tools.length > 0 &&
    [...callsByName(request)].map(
      ([name, calls]) =>
        calls[0] &&
        name !== '' &&
        !request.toolsByName.has(name) && {
          path: blockPath(calls[0]),
          message: `\`${name}\` is not among the request’s tools${calls.length > 1 ? `, and has ${plural(calls.length - 1, 'more call')}` : ''}.`,
        },
    ),
};
