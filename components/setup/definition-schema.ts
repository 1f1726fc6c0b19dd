import { ANY_JSON_SCHEMA } from '@/components/editor/props';
import type { JsonObject } from '@/lib/protocol/json';
import { BUILT_IN_TOOLS, type BuiltInType } from '@/lib/protocol/tools';
import { BUILT_IN_TYPES, builtInDefinition, FAMILY_SUMMARIES } from '@/lib/authoring/catalogue';
import { described, optionsOf } from '@/lib/authoring/options';

const CUSTOM_TOOL: JsonObject = {
  required: ['name', 'input_schema'],
  properties: {
    name: described('What Claude calls the tool by. No two tools of a request may share it.', {
      type: 'string',
      pattern: '^[a-zA-Z0-9_-]{1,128}$',
      patternErrorMessage: 'A name is 1 to 128 letters, digits, underscores and hyphens.',
    }),
    description: described(
      'All that Claude knows of the tool. Say what it does, when to use it and what it returns.',
      {
        type: 'string',
      },
    ),
    input_schema: described(
      'A JSON Schema (draft 2020-12) for the `input` of a call. Its root is an object.',
      {
        allOf: [ANY_JSON_SCHEMA],
        type: 'object',
        required: ['type'],
        properties: { type: { const: 'object' } },
        default: { type: 'object', properties: {} },
      },
    ),
    ...optionsOf({}),
  },
};

function builtInSchema(type: BuiltInType): JsonObject {
  const { name } = BUILT_IN_TOOLS[type];
  return {
    required: Object.keys(builtInDefinition(type)),
    properties: {
      ...(name && {
        name: described('Claude was trained with this name, so it cannot change.', { const: name }),
      }),
      ...optionsOf({ type }),
    },
  };
}

const hasType = (type: JsonObject): JsonObject => ({ required: ['type'], properties: { type } });

/** For the editor's completion, help and errors. An unknown `type` is let through: it may be newer than Loopstep. */
export const DEFINITION_SCHEMA: JsonObject = {
  type: 'object',
  properties: {
    type: described(
      'Names a tool that Anthropic defines, and its version. Leave it out for a tool of your own.',
      {
        defaultSnippets: BUILT_IN_TYPES.map((type) => ({
          body: type,
          description: FAMILY_SUMMARIES[BUILT_IN_TOOLS[type].family],
        })),
      },
    ),
  },
  allOf: [
    { if: hasType({ not: { enum: ['custom', null] } }), else: CUSTOM_TOOL },
    // oxlint-disable-next-line unicorn/no-thenable -- the JSON Schema keyword
    ...BUILT_IN_TYPES.map((type) => ({ if: hasType({ const: type }), then: builtInSchema(type) })),
  ],
};
