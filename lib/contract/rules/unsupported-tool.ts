import { typeOf } from '@/lib/protocol/blocks';
import { asString } from '@/lib/protocol/json';
import { familyOf } from '@/lib/protocol/tools';
import type { Rule } from '../rule';

export const unsupportedTool: Rule = {
  id: 'unsupported-tool',
  severity: 'error',
  summary:
    'The model supports each tool’s version. The 5.5 and 5.6 models and Fable 5.2 take the computer toolset, not `computer_*`.',
  cause:
    'The model was upgraded and the tool was not. Its successor has other calls and results, so the executor must change too.',
  wording: ['does not support tool types'],
  example: {
    model: 'claude-opus-5-6',
    tools: [{ type: 'computer_20251124', name: 'computer', display_width_px: 1024, display_height_px: 768 }],
  },

  request: ({ tools, model, params }) =>
    model !== undefined &&
    model.generation >= 5.2 &&
    tools.map(
      (definition, index) =>
        familyOf(definition) === 'computer' &&
        typeOf(definition) <= 'computer_20251124' && {
          path: ['tools', index, 'type'],
          message: `\`${asString(params.model)}\` does not take \`${typeOf(definition)}\`. Use \`computer_toolset_20260801\`.`,
          apiError: `'${asString(params.model)}' does not support tool types: ${typeOf(definition)}.`,
        },
    ),
};
