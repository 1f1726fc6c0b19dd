import { typeOf } from '@/lib/protocol/blocks';
import { asObject, textOrJson, withFields } from '@/lib/protocol/json';
import type { Fix } from '../edits';
import { setField } from '../fixes';
import type { Rule } from '../rule';

export const forcedTool: Rule = {
  id: 'forced-tool',
  severity: 'error',
  summary:
    'A call cannot be forced together with `thinking.type: "enabled"`, nor on the models that always think.',
  cause:
    'A forced tool is being used to get structured output. Use `auto` and say so in the prompt, or use `output_config.format`.',
  wording: ['Thinking may not be enabled when tool_choice forces', 'type "tool" and "any" are not supported'],
  example: { thinking: { type: 'enabled', budget_tokens: 1024 }, tool_choice: { type: 'any' } },

  request({ params, model }) {
    const choice = asObject(params.tool_choice);
    if (choice.type !== 'any' && choice.type !== 'tool') return undefined;
    const path = ['tool_choice'];
    const fix = (): Fix => ({
      ...setField(path, withFields(choice, { type: 'auto', name: undefined })),
      dropped: ['the forcing of a call'],
    });
    if (model?.forcing !== 'no' && typeOf(params.thinking) === 'enabled') {
      return {
        path,
        message: 'A call is forced while thinking is enabled.',
        apiError: 'Thinking may not be enabled when tool_choice forces tool use.',
        fix,
      };
    }
    return (
      model?.forcing === 'no' && {
        path,
        message: `\`${textOrJson(params.model)}\` does not take a forced call.`,
        apiError: 'tool_choice: type "tool" and "any" are not supported for this model.',
        fix,
      }
    );
  },
};
