import { asObject, type Json } from '@/lib/protocol/json';
import { familyOf, labelOf } from '@/lib/protocol/tools';
import { remove } from '../edits';
import { tool } from '../examples';
import { dropField } from '../fixes';
import type { Rule } from '../rule';

const MAX_DEFERRED = 10_000;
const isDeferred = (definition: Json): boolean => asObject(definition).defer_loading === true;

export const deferredTools: Rule = {
  id: 'deferred-tools',
  severity: 'error',
  summary:
    'At least one tool is not deferred, a deferred tool has no `cache_control`, and at most 10,000 are deferred.',
  cause: '`defer_loading` or a cache marker is applied to every tool, the search tool included.',
  wording: ['defer_loading', 'available_tools_limit_exceeded'],
  example: { tools: [tool({ defer_loading: true })] },

  request({ tools }) {
    const deferred = tools.filter(isDeferred).length;
    if (deferred > MAX_DEFERRED)
      return {
        path: ['tools'],
        message: `${deferred} tools have \`defer_loading\`. The limit is ${MAX_DEFERRED}.`,
      };
    if (deferred === 0 || deferred < tools.length) return undefined;
    const search = tools.findIndex((definition) => familyOf(definition) === 'tool_search');
    return {
      path: ['tools'],
      message: 'Every tool is deferred, so the model has none with which to find the others.',
      apiError: 'At least one tool must have defer_loading=false. All tools cannot be deferred.',
      fix: () => ({
        title:
          search >= 0
            ? 'Load the search tool at once'
            : 'Load the tools at once, since nothing can search for them',
        edits: (search >= 0 ? [search] : [...tools.keys()]).map((index) =>
          remove(['tools', index, 'defer_loading']),
        ),
      }),
    };
  },

  tool: (definition, path) =>
    isDeferred(definition) &&
    asObject(definition).cache_control != null && {
      path: [...path, 'cache_control'],
      message: 'A deferred tool is not part of the prompt, so it cannot be a cache marker.',
      apiError: `Tool '${labelOf(definition)}' cannot have both defer_loading=true and cache_control set.`,
      fix: () => dropField([...path, 'cache_control']),
    },
};
