import { typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, withFields, type Json } from '@/lib/protocol/json';
import { whyUnsupported, type Unsupported } from '@/lib/protocol/tool-support';
import { builtInOf, labelOf } from '@/lib/protocol/tools';
import { remove, set, type Fix } from '../edits';
import { setField } from '../fixes';
import { dotted, type Path } from '../path';
import type { CheckedRequest } from '../request';
import type { RuleFinding, Rule } from '../rule';
import { renameTool } from '../tool-uses';

export const unsupportedTool: Rule = {
  id: 'unsupported-tool',
  severity: 'error',
  summary:
    'The model takes each tool’s version. Haiku 4.5 calls no tool from code, which the newer web tools need unless `allowed_callers` is `["direct"]`. An advisor is at least as capable as the model.',
  cause: 'The model was changed and its tools were not.',
  wording: [
    'does not support tool types',
    'does not support programmatic tool calling',
    'cannot be used as an advisor',
  ],
  example: {
    model: 'claude-opus-5-6',
    tools: [{ type: 'computer_20251124', name: 'computer', display_width_px: 1024, display_height_px: 768 }],
  },

  request: ({ tools, model, params }) =>
    model &&
    tools.map((definition, index) => {
      const why = whyUnsupported(definition, model);
      return why && describe(why, definition, ['tools', index], asString(params.model));
    }),
};

function describe(
  { what, isCertain, instead }: Unsupported,
  definition: Json,
  path: Path,
  model: string,
): RuleFinding {
  const severity = isCertain ? 'error' : 'warning';
  const takesNo = `\`${model}\` ${isCertain ? 'does not take' : 'is not documented to take'}`;
  const advice = instead ? ` Use \`${instead}\`.` : '';
  if (what === 'callers') {
    return {
      path,
      message: `\`${model}\` calls no tool from code, so \`${labelOf(definition)}\` needs \`allowed_callers: ["direct"]\`.`,
      apiError: `'${model}' does not support programmatic tool calling.`,
      fix: () => setField([...path, 'allowed_callers'], ['direct']),
    };
  }
  if (what === 'advisor') {
    const [field, advisor] = [[...path, 'model'], asString(asObject(definition).model)];
    return {
      path: field,
      severity,
      message: `${takesNo} \`${advisor}\` as its advisor, which must be Sonnet 4.6 or better and at least as capable.${advice}`,
      apiError: `${dotted(field)}: '${advisor}' cannot be used as an advisor when the request model is '${model}'.`,
      fix: () => setField(field, instead ?? model),
    };
  }
  return {
    path: [...path, 'type'],
    severity,
    message: `${takesNo} \`${typeOf(definition)}\`.${advice}`,
    apiError: `'${model}' does not support tool types: ${typeOf(definition)}.`,
    fix: (request) =>
      instead
        ? changeVersion(request, definition, path, instead)
        : {
            title: 'Remove the tool',
            edits: [remove(path)],
            dropped: [`the tool \`${labelOf(definition)}\``],
          },
  };
}

/** Options that only one version has. */
const OWN_OPTIONS = { max_characters: 'text_editor_20250728', enable_zoom: 'computer_20251124' };

function changeVersion(request: CheckedRequest, definition: Json, path: Path, type: string): Fix {
  const old = asObject(definition);
  const title = `Use \`${type}\``;
  const name = builtInOf({ type })?.name;
  if (!name) {
    return {
      title: `${title}. Its calls and results differ, so your executor must change too`,
      edits: [set(path, withFields({ type }, { cache_control: old.cache_control }))],
      dropped: [`the options of \`${typeOf(old)}\``],
    };
  }
  const lost = Object.entries(OWN_OPTIONS)
    .filter(([key, owner]) => old[key] !== undefined && owner !== type)
    .map(([key]) => [...path, key]);
  return {
    title,
    edits: [
      set([...path, 'type'], type),
      ...lost.map(remove),
      ...(name === old.name ? [] : renameTool(request, path, name).edits),
    ],
    dropped: lost.map(dotted),
  };
}
