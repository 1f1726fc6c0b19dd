import { asObject } from '@/lib/protocol/json';
import { isOpenAiTool, toolFromOpenAi } from '@/lib/protocol/openai';
import { isCustomTool } from '@/lib/protocol/tools';
import { schema } from '../examples';
import { replaceWith } from '../fixes';
import { dotted } from '../path';
import type { Rule } from '../rule';

export const openAiTool: Rule = {
  id: 'openai-tool',
  severity: 'error',
  summary: 'A tool is `{ name, description, input_schema }`, with no `function` wrapper and no `parameters`.',
  cause: 'The definition was written for OpenAI’s API and sent without conversion.',
  wording: ["Input tag 'function' found", 'parameters: Extra inputs'],
  example: { tools: [{ type: 'function', function: { name: 'get_weather', parameters: schema() } }] },

  tool(definition, path) {
    const isFunction = asObject(definition).type === 'function';
    return (
      isOpenAiTool(definition) &&
      (isFunction || isCustomTool(definition)) && {
        path,
        message: 'This tool is declared in OpenAI’s format.',
        apiError: isFunction
          ? `${dotted(path)}: Input tag 'function' found using 'type' does not match any of the expected tags`
          : `${dotted(path)}.custom.input_schema: Field required`,
        fix: () => replaceWith('Convert the definition', path, toolFromOpenAi(definition)),
      }
    );
  },
};
