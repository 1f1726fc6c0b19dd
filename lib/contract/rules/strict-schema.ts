import t from '@/lib/messages/en/findings';
import {
  asList,
  asNumber,
  asObject,
  asString,
  isObject,
  textOrJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import type { Fix } from '../edits';
import { tool } from '../examples';
import { dropField, setField } from '../fixes';
import { dotted, type Path } from '../path';
import { apiPath, listed } from '../phrases';
import type { CheckedRequest } from '../request';
import type { RuleFinding, RuleFindings, Rule } from '../rule';
import {
  circularRef,
  hasSoundRoot,
  inputSchemaOf,
  moveToDescription,
  outputFormats,
  resolveRef,
  subschemas,
  type Subschema,
} from '../schemas';

// prettier-ignore
const REFUSED = [
  'minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf',
  'maxItems', 'uniqueItems', 'contains', 'minContains', 'maxContains',
];
// prettier-ignore
const DOUBTFUL = [
  'minLength', 'maxLength', 'minProperties', 'maxProperties', 'oneOf', 'not', 'if', 'prefixItems',
  'patternProperties', 'propertyNames', 'dependentRequired', 'dependentSchemas',
];
const FORMATS = new Set([
  'date-time',
  'time',
  'date',
  'duration',
  'email',
  'hostname',
  'uri',
  'ipv4',
  'ipv6',
  'uuid',
]);

/** Backreferences, word boundaries and lookaround. Other escapes and classes are matched only to be skipped. */
const PATTERN_TOKEN = /(\\[1-9bB]|\\k<|\(\?<?[=!])|\\.|\[(?:\\.|[^\]\\])*\]?/g;
const isComplexPattern = (pattern: Json | undefined): boolean =>
  [...asString(pattern).matchAll(PATTERN_TOKEN)].some((match) => match[1]);

interface Context {
  readonly root: JsonObject;
  /** How the API's error begins. */
  readonly where: string;
  /** The way out where the schema cannot be made strict. */
  readonly relax?: () => Fix;
}

export const strictSchema: Rule = {
  id: 'strict-schema',
  severity: 'error',
  get summary() {
    return t.strictSummary;
  },
  get cause() {
    return t.strictCause;
  },
  wording: [
    "'additionalProperties' must be explicitly set to false",
    'type, property',
    'type, properties',
    'Circular reference detected',
    'Invalid schema:',
  ],
  example: { tools: [tool({ strict: true })] },

  tool(definition, path) {
    const root = inputSchemaOf(definition);
    if (!root || asObject(definition).strict !== true || !hasSoundRoot(root)) return undefined;
    const relax = (): Fix => ({
      ...dropField([...path, 'strict']),
      title: t.strictOff,
    });
    const context = { root, where: apiPath(path, 'custom'), relax };
    const all = subschemas(root, [...path, 'input_schema']);
    return [
      checkSchema(all, context),
      all.some(({ schema }) => isNullable(schema)) && ((request) => checkNullable(all, context, request)),
    ];
  },

  request: (request) =>
    outputFormats(request.params).map(({ path, format: { schema: root } }) => {
      if (!isObject(root)) return undefined;
      const all = subschemas(root, [...path, 'schema']);
      const context = { root, where: dotted([...path, 'schema']) };
      return [checkSchema(all, context), checkNullable(all, context, request)];
    }),
};

function checkSchema(all: readonly Subschema[], context: Context): RuleFindings {
  const { root, where, relax } = context;
  const circular = circularRef(root, all[0]?.path ?? []);
  if (!circular) return all.map((subschema) => checkSubschema(subschema, context));
  return {
    path: circular.path,
    message: t.strictRecursive,
    apiError: `${where}: Invalid schema: Circular reference detected in schema definitions. Self-referencing or mutually-referencing definitions are not supported.`,
    fix: relax,
  };
}

function checkSubschema({ schema, path }: Subschema, context: Context): RuleFindings {
  const { root, where, relax } = context;
  if (typeof schema === 'boolean' && path.at(-2) === 'properties') {
    const apiError = `${where}: For 'object' type, property 'properties' is not supported`;
    return {
      path,
      message: t.strictBoolean({ schema: String(schema) }),
      apiError,
      fix: relax,
    };
  }
  if (!isObject(schema)) return undefined;
  const { $ref } = schema;
  if (typeof $ref === 'string' && resolveRef(root, $ref) === undefined) {
    return {
      path,
      severity: $ref.startsWith('#') ? 'warning' : 'error',
      message: t.strictReference({ reference: $ref }),
      apiError: `${where}: Invalid schema: external references are not supported`,
      fix: relax,
    };
  }
  const refused = Object.keys(schema).filter(
    (key) =>
      REFUSED.includes(key) ||
      (key === 'minItems' && asNumber(schema[key]) > 1) ||
      (key === 'pattern' && isComplexPattern(schema[key])),
  );
  const doubtful = Object.keys(schema).filter(
    (key) =>
      DOUBTFUL.includes(key) ||
      (key === 'format' && !FORMATS.has(asString(schema[key]))) ||
      (key === 'enum' && asList(schema[key]).some((item) => typeof item === 'object' && item !== null)),
  );
  return [
    checkClosed(schema, path, context),
    refused.length > 0 && unsupported(schema, path, refused, where),
    doubtful.length > 0 && {
      ...unsupported(schema, path, doubtful, where),
      severity: 'warning',
      message: t.strictDoubtful({ keys: listed(doubtful) }),
    },
  ];
}

function checkClosed(schema: JsonObject, path: Path, { where, relax }: Context): RuleFindings {
  if (![schema.type].flat().includes('object') || schema.additionalProperties === false) return undefined;
  // Closing an object that lists no properties would leave it able to hold nothing.
  const isFreeForm = schema.properties === undefined && path.at(-1) !== 'input_schema';
  return {
    path,
    message: t.strictOpenObject,
    apiError: `${where}: For 'object' type, 'additionalProperties' must be explicitly set to false`,
    fix: isFreeForm
      ? relax
      : () => ({
          ...setField([...path, 'additionalProperties'], false),
          dropped: schema.additionalProperties ? [t.furtherProperties({ path: dotted(path) })] : [],
        }),
  };
}

function unsupported(schema: JsonObject, path: Path, keys: readonly string[], where: string): RuleFinding {
  const subject =
    keys.length > 1 ? `properties ${keys.toSorted().join(', ')} are` : `property '${keys[0]}' is`;
  return {
    path,
    message: t.strictUnsupported({ keys: listed(keys) }),
    apiError: `${where}: For '${textOrJson(schema.type ?? 'object')}' type, ${subject} not supported`,
    fix: () => ({
      title: t.moveToDescription({ keys: listed(keys) }),
      edits: moveToDescription(schema, path, keys),
      dropped: [t.enforcementOf({ keys: listed(keys), path: dotted(path) })],
    }),
  };
}

const isNullable = (schema: Json | undefined): boolean => asObject(schema).nullable !== undefined;

function checkNullable(
  all: readonly Subschema[],
  { where }: Context,
  { model }: CheckedRequest,
): RuleFindings {
  return all
    .filter(({ schema }) => isNullable(schema))
    .map(({ schema, path }) => ({
      ...unsupported(asObject(schema), path, ['nullable'], where),
      severity: model && model.generation >= 5.6 ? 'error' : 'warning',
      message: t.strictNullable,
    }));
}
