import { isCustomTool, familyOf } from '@/lib/protocol/tools';
import type { Result } from '@/lib/protocol/pairing';
import { insert, remove } from '../edits';
import { call, exchange, result } from '../examples';
import { dropField } from '../fixes';
import { blockPath, dotted } from '../path';
import type { CheckedRequest } from '../request';
import { isProgrammatic } from '../rounds';
import type { RuleFindings, Rule } from '../rule';

const STATUSES = new Set<unknown>(['running', 'completed', 'failed']);

export const asyncResult: Rule = {
  id: 'async-result',
  severity: 'error',
  summary:
    '`status: "running"` is for a direct call to a declared custom tool, and needs the wait tool. `status` never goes with `is_error`.',
  cause:
    'The wait tool or the async tool was left out of a later request, or the result builder sets `is_error` on every result.',
  wording: ['can set status: "running"', 'status and is_error', 'requires the wait'],
  example: exchange([call()], [result({ status: 'running' })]),

  result(toolResult) {
    const { status, is_error } = toolResult.block;
    if (status == null) return undefined;
    const where = dotted(blockPath(toolResult));
    if (is_error != null) {
      return {
        path: blockPath(toolResult),
        message: 'A result has `status` or `is_error`, never both.',
        apiError: `${where}: \`status\` and \`is_error\` cannot be sent together`,
        fix: () => dropField(blockPath(toolResult, is_error ? 'status' : 'is_error')),
      };
    }
    if (status === 'running') return (request) => checkRunning(toolResult, request);
    return (
      !STATUSES.has(status) && {
        path: blockPath(toolResult, 'status'),
        severity: 'warning',
        message: 'The known values of `status` are `running`, `completed` and `failed`.',
      }
    );
  },
};

function checkRunning(
  toolResult: Result,
  { lacksSetup, toolsByName, offered, tools, rounds, pairing }: CheckedRequest,
): RuleFindings {
  const { call: made } = toolResult;
  if (!made || lacksSetup) return undefined;
  const where = dotted(blockPath(toolResult));
  const definition = toolsByName.get(made.name);
  if (!definition || !isCustomTool(definition) || made.block.toolset_name || isProgrammatic(made)) {
    return (
      pairing.resultsOf(made)[0] === toolResult && {
        path: blockPath(toolResult, 'status'),
        message: `\`${made.name}\` cannot keep running: only a direct call to a custom tool that the request declares can.`,
        apiError: `${where}: a \`tool_result\` can set \`status: "running"\`, or follow an earlier result of the same call, only when the call's tool is a custom tool that the request defines.`,
        fix: () => ({
          title: 'End the call with this result',
          edits: [remove(blockPath(toolResult, 'status'))],
        }),
      }
    );
  }
  if (offered.some((tool) => familyOf(tool) === 'wait')) return undefined;
  const isRunning = ({ block }: Result): boolean => block.status === 'running';
  const first = rounds.find(({ results }) => results.some(isRunning))?.results.find(isRunning);
  return (
    first === toolResult && {
      path: blockPath(toolResult, 'status'),
      message: 'Once a result is `running`, this request and every later one must declare the wait tool.',
      apiError: `${where}: \`status: "running"\` requires the \`wait_20261101\` tool`,
      fix: () => ({
        title: 'Declare the wait tool',
        edits: [insert(['tools', tools.length], [{ type: 'wait_20261101', name: 'wait' }])],
      }),
    }
  );
}
