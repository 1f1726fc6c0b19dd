import { dotted } from '../path';
import { typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, type Json } from '@/lib/protocol/json';
import { isCustomTool, providesCodeExecution } from '@/lib/protocol/tools';
import { CODE_EXECUTION, tool } from '../examples';
import { dropField, setField } from '../fixes';
import { nameOf } from '../request';
import type { Rule } from '../rule';
import { circularRef, inputSchemaOf } from '../schemas';

const isForCode = (definition: Json | undefined = null): boolean =>
  isCustomTool(definition) && providesCodeExecution(definition);

export const programmaticTool: Rule = {
  id: 'programmatic-tool',
  severity: 'error',
  summary:
    'A tool that code may call is not strict and has no recursive schema. It rules out `disable_parallel_tool_use`, and is forced only if it allows `direct`.',
  cause: '`allowed_callers` was added to a tool or a request that was set up for direct calls.',
  wording: ['Circular $ref detected', 'allowed_callers'],
  example: {
    tools: [CODE_EXECUTION, tool({ allowed_callers: ['code_execution_20260120'] })],
    tool_choice: { type: 'auto', disable_parallel_tool_use: true },
  },

  tool(definition, path) {
    if (!isForCode(definition)) return undefined;
    if (asObject(definition).strict === true) {
      const field = [...path, 'strict'];
      return {
        path: field,
        message: 'A tool whose `allowed_callers` name code execution cannot be strict.',
        fix: () => dropField(field),
      };
    }
    const circular = circularRef(inputSchemaOf(definition) ?? {}, [...path, 'input_schema']);
    return (
      circular && {
        path: circular.path,
        message: 'A tool that code may call cannot have a recursive schema.',
        apiError: `${dotted(path)}: Circular $ref detected`,
        fix: () => setField([...path, 'allowed_callers'], ['direct']),
      }
    );
  },

  request({ tools, params }) {
    const choice = asObject(params.tool_choice);
    const index =
      typeOf(choice) === 'tool' ? tools.findIndex((definition) => nameOf(definition) === choice.name) : -1;
    const callers = asList(asObject(tools[index]).allowed_callers);
    const serial = ['tool_choice', 'disable_parallel_tool_use'];
    return [
      choice.disable_parallel_tool_use === true &&
        tools.some(isForCode) && {
          path: serial,
          message: 'Parallel calls cannot be switched off while `allowed_callers` lets code call a tool.',
          fix: () => dropField(serial),
        },
      isForCode(tools[index]) &&
        !callers.includes('direct') && {
          path: ['tool_choice'],
          message: 'The forced tool’s `allowed_callers` lack `direct`, so the model cannot call it.',
          fix: () => setField(['tools', index, 'allowed_callers'], ['direct', ...callers]),
        },
    ];
  },
};
