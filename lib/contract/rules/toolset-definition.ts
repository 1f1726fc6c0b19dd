import { asList, asObject, asString, type JsonObject } from '@/lib/protocol/json';
import { builtInOf, TOOLSET_MEMBERS, toolsetNameOf, type ToolsetName } from '@/lib/protocol/tools';
import { remove } from '../edits';
import { dropField } from '../fixes';
import type { Path } from '../path';
import { hasBeta, nameOf } from '../request';
import type { RuleFinding, RuleFindings, Rule } from '../rule';

const REFUSED = [
  'name',
  'strict',
  'input_examples',
  'defer_loading',
  'display_width_px',
  'display_height_px',
  'display_number',
  'enable_zoom',
];
const OLD_STREAMING = 'fine-grained-tool-streaming-2025-05-14';

const removable = (path: Path, message: string): RuleFinding => ({
  path,
  message,
  fix: () => dropField(path),
});

export const toolsetDefinition: Rule = {
  id: 'toolset-definition',
  severity: 'error',
  summary:
    'A computer or browser toolset is declared once, with no `name`, display size or per-tool options. Its `configs` name real members, leave one on, and defer all or none.',
  cause: 'The entry was adapted from the older `computer_*` tool, which had a name and a display size.',
  wording: ['toolset entry'],
  example: { tools: [{ type: 'computer_toolset_20260801', name: 'computer' }] },

  tool(definition, path) {
    const toolset = builtInOf(definition) && toolsetNameOf(definition);
    if (!toolset) return undefined;
    const entry = asObject(definition);
    return [
      REFUSED.filter((key) => entry[key] != null).map((key) =>
        removable([...path, key], `A toolset entry takes no \`${key}\`.`),
      ),
      asList(entry.allowed_callers).some((caller) => asString(caller).startsWith('code_execution')) &&
        removable([...path, 'allowed_callers'], 'Code cannot call the members of a toolset entry.'),
      checkConfigs(asObject(entry.configs), toolset, [...path, 'configs']),
    ];
  },

  request: (request) =>
    request.tools.map((definition, index, tools) => {
      const toolset = toolsetNameOf(definition);
      if (!toolset) return undefined;
      const path = ['tools', index];
      if (tools.findIndex((other) => toolsetNameOf(other) === toolset) < index) {
        return { ...removable(path, `This is a second \`${toolset}\` toolset entry.`) };
      }
      const rival = tools.findIndex((other) => !toolsetNameOf(other) && nameOf(other) === toolset);
      return [
        rival >= 0 && {
          path: ['tools', rival, 'name'],
          message: `No tool may be named \`${toolset}\` beside that toolset entry.`,
        },
        hasBeta(request, OLD_STREAMING) && {
          path,
          message: `A toolset entry cannot be sent with the \`${OLD_STREAMING}\` header.`,
        },
      ];
    }),
};

function checkConfigs(configs: JsonObject, toolset: ToolsetName, path: Path): RuleFindings {
  const members: Record<string, boolean> = TOOLSET_MEMBERS[toolset];
  const unknown = Object.keys(configs).filter((member) => !Object.hasOwn(members, member));
  if (unknown.length > 0)
    return unknown.map((member) =>
      removable([...path, member], `This toolset entry has no member \`${member}\`.`),
    );
  const enabled = Object.keys(members).filter(
    (member) => asObject(configs[member]).enabled ?? members[member],
  );
  if (enabled.length === 0) return { path, message: 'Every member of this toolset entry is switched off.' };
  const deferred = enabled.filter((member) => asObject(configs[member]).defer_loading === true);
  return (
    deferred.length > 0 &&
    deferred.length < enabled.length && {
      path,
      message: 'A toolset entry defers all its enabled members or none.',
      fix: () => ({
        title: 'Load every member at once',
        edits: deferred.map((member) => remove([...path, member, 'defer_loading'])),
      }),
    }
  );
}
