import { typeOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  isObject,
  stringifyJson,
  tryParseJson,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { isCustomTool } from '@/lib/protocol/tools';
import type { Fix } from '../edits';
import { schema as exampleSchema, tool } from '../examples';
import { replaceWith } from '../fixes';
import type { Path } from '../path';
import { apiPath, kindOfValue } from '../phrases';
import type { Rule } from '../rule';
import { describing, hasSoundRoot, resolveRef, ROOT_COMBINATORS, SINGLE_SCHEMAS } from '../schemas';

export const schemaRoot: Rule = {
  id: 'schema-root',
  severity: 'error',
  summary: 'The root of an `input_schema` has `"type": "object"`, and no `oneOf`, `anyOf` or `allOf`.',
  cause:
    'The schema was generated from a union, an intersection, a reference or a single value. Put such a type under a property.',
  wording: [
    'input_schema.type: Field required',
    "Input should be 'object'",
    'at the top level',
    'input_schema: Input does not match',
    'input_schema: Input should be',
  ],
  example: { tools: [tool({ input_schema: exampleSchema({ type: undefined }) })] },

  tool(definition, toolPath) {
    const { input_schema: schema } = asObject(definition);
    if (!isCustomTool(definition) || schema === undefined || (isObject(schema) && hasSoundRoot(schema)))
      return undefined;
    const path = [...toolPath, 'input_schema'];
    const [message, complaint] = faultOf(schema);
    return {
      path,
      message,
      apiError: apiPath(toolPath, 'custom', 'input_schema') + complaint,
      fix: () => asObjectSchema(schema, path),
    };
  },
};

function faultOf(schema: Json): [message: string, complaint: string] {
  if (!isObject(schema))
    return [
      `\`input_schema\` is ${kindOfValue(schema)}, not a schema.`,
      ': Input does not match the expected shape.',
    ];
  const combinator = ROOT_COMBINATORS.find((key) => schema[key] !== undefined);
  const combined =
    combinator && `The root of the schema has \`${combinator}\`, which is allowed only below it.`;
  if (schema.type === undefined)
    return [
      combined ?? 'The root of the schema has no `type`. It must be `"object"`.',
      '.type: Field required',
    ];
  if (combined && schema.type === 'object')
    return [combined, ': input_schema does not support oneOf, allOf, or anyOf at the top level'];
  return [
    `The root’s \`type\` is \`${stringifyJson(schema.type)}\`. It must be \`"object"\`.`,
    ".type: Input should be 'object'",
  ];
}

function asObjectSchema(given: Json, path: Path): Fix {
  const schema = typeof given === 'string' ? tryParseJson(given) : given;
  if (!isObject(schema))
    return {
      ...replaceWith('Use a schema that takes any object', path, { type: 'object' }),
      dropped: [`the schema \`${stringifyJson(given)}\``],
    };
  if (schema !== given) return replaceWith('Parse the text', path, schema);
  if (isPropertyList(schema))
    return replaceWith('Put these under `properties`', path, { type: 'object', properties: schema });
  const { $ref, ...own } = schema;
  const target = resolveRef(schema, $ref);
  const root = isObject(target) ? { ...target, ...own } : schema;
  const types = [root.type ?? 'object'].flat().map((type) => stringifyJson(type).toLowerCase());
  if (!types.includes('"object"') && !root.properties) {
    const { $defs, definitions, $schema, ...value } = root;
    const wrapped = { type: 'object', properties: { value }, required: ['value'] };
    return replaceWith(
      'Put the schema under a property, `value`',
      path,
      withFields(wrapped, { $defs, definitions, $schema }),
    );
  }
  const combinator = ROOT_COMBINATORS.find((key) => root[key] !== undefined);
  if (!combinator) return replaceWith('Give the root `"type": "object"`', path, { ...root, type: 'object' });
  return {
    ...replaceWith(`Merge the branches of \`${combinator}\` into the root`, path, merged(root, combinator)),
    dropped:
      combinator === 'allOf' ? [] : [`the enforcement of \`${combinator}\`, which is now only described`],
  };
}

function isPropertyList(schema: JsonObject): boolean {
  const fields = Object.entries(schema);
  return fields.length > 0 && fields.every(([key, value]) => typeOf(value) && !SINGLE_SCHEMAS.includes(key));
}

function merged(root: JsonObject, combinator: string): JsonObject {
  const branches = asList(root[combinator]).map((branch) =>
    asObject(resolveRef(root, asObject(branch).$ref) ?? branch),
  );
  const variants = new Map<string, Map<string, Json>>();
  for (const { properties } of [root, ...branches]) {
    for (const [name, schema = null] of Object.entries(asObject(properties))) {
      variants.set(name, (variants.get(name) ?? new Map<string, Json>()).set(stringifyJson(schema), schema));
    }
  }
  const isAll = combinator === 'allOf';
  const properties = [...variants].map(([name, schemas]): [string, Json | undefined] => {
    const all = [...schemas.values()];
    return [name, all.length > 1 ? { [isAll ? 'allOf' : 'anyOf']: all } : all[0]];
  });
  const lists = branches.map(({ required }) => asList(required));
  const shared = lists.flat().filter((name) => isAll || lists.every((list) => list.includes(name)));
  const required = [...new Set([...asList(root.required), ...shared])];
  const outline = { ...root, [combinator]: lists.map((list) => ({ required: list })) };
  return withFields(root, {
    type: 'object',
    [combinator]: undefined,
    properties: Object.fromEntries(properties),
    required: required.length > 0 ? required : undefined,
    description: isAll ? root.description : describing(outline, [combinator]),
  });
}
