import t from '@/lib/messages/en/findings';
import { typeOf } from '@/lib/protocol/blocks';
import { asObject, isObject, stringifyJson } from '@/lib/protocol/json';
import { toolChoiceFromOpenAi } from '@/lib/protocol/openai';
import { familyOf } from '@/lib/protocol/tools';
import type { Fix } from '../edits';
import { dropField, setField } from '../fixes';
import { wrongKind } from '../phrases';
import type { Rule } from '../rule';

const TYPES = ['auto', 'any', 'tool', 'none'];
const path = ['tool_choice'];

export const toolChoice: Rule = {
  id: 'tool-choice',
  severity: 'error',
  get summary() {
    return t.choiceSummary;
  },
  get cause() {
    return t.choiceCause;
  },
  wording: [
    'not found in provided tools',
    'may only be specified while providing tools',
    "tool_choice: Input tag 'function' found",
    'tool_choice: Input',
    'tool_choice.tool.name',
  ],
  example: { tool_choice: { type: 'tool', name: 'get_tides' } },

  request({ params: { tool_choice: choice, mcp_servers }, offered, toolsByName }) {
    if (choice === undefined) return undefined;
    const type = typeOf(choice);
    const converted = toolChoiceFromOpenAi(
      choice === 'any' ? 'required' : type === 'required' ? type : choice,
    );
    if (!TYPES.includes(type)) {
      return {
        ...wrongKind(path, choice, 'an object'),
        ...(isObject(choice) && {
          apiError: `tool_choice: Input tag '${type}' found using 'type' does not match any of the expected tags`,
        }),
        severity: type && converted === choice ? 'warning' : 'error',
        message: t.choiceWrong({ choice: stringifyJson(choice) }),
        fix: () => (converted === choice ? dropField(path) : setField(path, converted)),
      };
    }
    const { name } = asObject(choice);
    const fix = (): Fix => dropField(path);
    const severity =
      mcp_servers || offered.some((tool) => familyOf(tool) === 'mcp_toolset') ? 'warning' : 'error';
    if (type === 'any' && offered.length === 0) {
      return {
        path,
        severity,
        message: t.forcedWithoutTools,
        apiError: 'tool_choice.any may only be specified while providing tools',
        fix,
      };
    }
    if (type !== 'tool') return undefined;
    if (typeof name !== 'string')
      return { ...wrongKind([...path, 'name'], name, 'a string', 'tool_choice.tool.name'), fix };
    return (
      !toolsByName.has(name) && {
        path: [...path, 'name'],
        severity,
        message: t.forcedUnknown({ name }),
        apiError: `Tool '${name}' not found in provided tools`,
        fix,
      }
    );
  },
};
