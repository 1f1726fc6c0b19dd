import { ANY_JSON_SCHEMA } from '@/components/editor/props';
import { perLanguage } from '@/lib/messages/catalogue';
import t from '@/lib/messages/en/tools';
import type { JsonObject } from '@/lib/protocol/json';
import { BUILT_IN_TOOLS, type BuiltInType } from '@/lib/protocol/tools';
import { BUILT_IN_TYPES, builtInDefinition, describeFamily } from '@/lib/authoring/catalogue';
import { described, optionsOf } from '@/lib/authoring/options';

const customToolSchema = (): JsonObject => ({
  required: ['name', 'input_schema'],
  properties: {
    name: described(t.name, {
      type: 'string',
      pattern: '^[a-zA-Z0-9_-]{1,128}$',
      patternErrorMessage: t.badName,
    }),
    description: described(t.description, {
      type: 'string',
    }),
    input_schema: described(t.inputSchema, {
      allOf: [ANY_JSON_SCHEMA],
      type: 'object',
      required: ['type'],
      properties: { type: { const: 'object' } },
      default: { type: 'object', properties: {} },
    }),
    ...optionsOf({}),
  },
});

function builtInSchema(type: BuiltInType): JsonObject {
  const { name } = BUILT_IN_TOOLS[type];
  return {
    required: Object.keys(builtInDefinition(type)),
    properties: {
      ...(name && {
        name: described(t.fixedName, { const: name }),
      }),
      ...optionsOf({ type }),
    },
  };
}

const hasType = (type: JsonObject): JsonObject => ({ required: ['type'], properties: { type } });

/** For the editor's completion, help and errors. An unknown `type` is let through: it may be newer than Loopstep. */
export const definitionSchema = perLanguage((): JsonObject => ({
  type: 'object',
  properties: {
    type: described(t.type, {
      defaultSnippets: BUILT_IN_TYPES.map((type) => ({
        body: type,
        description: describeFamily(BUILT_IN_TOOLS[type].family),
      })),
    }),
  },
  allOf: [
    { if: hasType({ not: { enum: ['custom', null] } }), else: customToolSchema() },
    // oxlint-disable-next-line unicorn/no-thenable -- the JSON Schema keyword
    ...BUILT_IN_TYPES.map((type) => ({ if: hasType({ const: type }), then: builtInSchema(type) })),
  ],
}));
