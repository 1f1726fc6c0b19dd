import t from '@/lib/messages/en/findings';
import { typeOf } from '@/lib/protocol/blocks';
import { isObject, type JsonObject } from '@/lib/protocol/json';
import { isOpenAiTool } from '@/lib/protocol/openai';
import { builtInOf, isCustomTool, type BuiltInTool } from '@/lib/protocol/tools';
import { rename } from '../edits';
import { dropField, setField } from '../fixes';
import { dotted, type Path } from '../path';
import { apiPath, describeKind, kindOfValue, wrongKind, type ValueKind } from '../phrases';
import type { RuleFinding, RuleFindings, Rule } from '../rule';
import { renameTool } from '../tool-uses';

const OPTIONAL: [string, ValueKind][] = [
  ['description', 'a string'],
  ['strict', 'a boolean'],
  ['defer_loading', 'a boolean'],
  ['input_examples', 'a list'],
  ['allowed_callers', 'a list'],
];

export const toolShape: Rule = {
  id: 'tool-shape',
  severity: 'error',
  get summary() {
    return t.toolShapeSummary;
  },
  get cause() {
    return t.toolShapeCause;
  },
  wording: [
    'input_schema: Field required',
    'custom.name: Field required',
    "name: Input should be '",
    'px: Field required',
    'description: Input should be',
  ],
  example: { tools: [{ type: 'text_editor_20250728', name: 'str_replace_editor' }] },

  tool(definition, path) {
    if (!isObject(definition)) {
      return {
        path,
        message: t.toolNotObject({ kind: describeKind(kindOfValue(definition)) }),
        apiError: `${dotted(path)}: Input should be a valid dictionary`,
        fix: () => dropField(path),
      };
    }
    const builtIn = builtInOf(definition);
    if (builtIn) return checkBuiltIn(definition, builtIn, path);
    if (isOpenAiTool(definition)) return undefined;
    if (isCustomTool(definition)) return checkCustom(definition, path);
    return {
      path: [...path, 'type'],
      severity: 'warning',
      message: t.unknownToolType({ type: typeOf(definition) }),
    };
  },
};

function checkCustom(tool: JsonObject, path: Path): RuleFindings {
  const wrong = (key: string, kind: ValueKind): RuleFinding =>
    wrongKind([...path, key], tool[key], kind, apiPath(path, 'custom', key));
  const misnamed = ['inputSchema', 'schema'].find((key) => isObject(tool[key]));
  return [
    typeof tool.name !== 'string' && wrong('name', 'a string'),
    tool.input_schema === undefined && {
      ...wrong('input_schema', 'an object'),
      fix: () =>
        misnamed
          ? {
              title: t.renameToSchema({ field: misnamed }),
              edits: [rename([...path, misnamed], 'input_schema')],
            }
          : setField([...path, 'input_schema'], { type: 'object' }),
    },
    OPTIONAL.map(
      ([key, kind]) =>
        tool[key] !== undefined &&
        kindOfValue(tool[key]) !== kind && {
          ...wrong(key, kind),
          severity: tool[key] === null ? 'warning' : 'error',
          fix: () => dropField([...path, key]),
        },
    ),
  ];
}

function checkBuiltIn(tool: JsonObject, { name, family }: BuiltInTool, path: Path): RuleFindings {
  const sizes = family === 'computer' ? ['display_width_px', 'display_height_px'] : [];
  return [
    name !== undefined &&
      tool.name !== name && {
        path: tool.name === undefined ? path : [...path, 'name'],
        message: t.fixedName({ type: typeOf(tool), name }),
        apiError: `${apiPath(path, tool.type, 'name')}: ${tool.name === undefined ? 'Field required' : `Input should be '${name}'`}`,
        fix: (request) => renameTool(request, path, name),
      },
    sizes
      .filter((key) => tool[key] === undefined)
      .slice(0, 1)
      .map((key) => wrongKind([...path, key], undefined, 'a number', apiPath(path, tool.type, key))),
    name !== undefined &&
      ['input_schema', 'description']
        .filter((key) => tool[key] !== undefined)
        .map((key) => ({
          path: [...path, key],
          severity: 'warning',
          message: t.definedByAnthropic({ key }),
          apiError: `${apiPath(path, tool.type, key)}: Extra inputs are not permitted`,
          fix: () => dropField([...path, key]),
        })),
  ];
}
