import {
  asList,
  asObject,
  isList,
  isObject,
  sameJson,
  stringifyJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { asType, fitsType } from '@/lib/protocol/json-types';
import { schema as exampleSchema, tool } from '../examples';
import { dropField, setField } from '../fixes';
import type { Path } from '../path';
import type { Rule, RuleFinding, RuleFindings } from '../rule';
import { inputSchemaOf, resolveRef, subschemas } from '../schemas';

/** A value of each type, with the keywords that apply to that type alone. */
const OWN_KEYWORDS: readonly [sample: Json, noun: string, keywords: string[]][] = [
  ['', 'strings', ['minLength', 'maxLength', 'pattern']],
  [0, 'numbers', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
  [[], 'arrays', ['items', 'prefixItems', 'minItems', 'maxItems', 'uniqueItems']],
  [{}, 'objects', ['properties', 'required']],
];

const BOUNDS = [
  ['minimum', 'maximum'],
  ['minimum', 'exclusiveMaximum'],
  ['exclusiveMinimum', 'maximum'],
  ['exclusiveMinimum', 'exclusiveMaximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const;

/** With one of these, an object's properties may be described somewhere else. */
const DESCRIBES_MORE = ['$ref', 'allOf', 'anyOf', 'oneOf', 'if', 'patternProperties', 'dependentSchemas'];
const TYPE_NAME = /^(?:string|number|integer|boolean|object|array|null)$/;

const shown = (value: Json | undefined): string => `\`${stringifyJson(value).slice(0, 60)}\``;

export const schemaContradiction: Rule = {
  id: 'schema-contradiction',
  severity: 'warning',
  summary:
    'The keywords of an `input_schema` agree with each other: its allowed values have its type, its `required` names are properties, and its bounds and references can be met.',
  cause: 'A type or a name was changed in one place and not in the other, or numbers were written in quotes.',
  example: {
    tools: [
      tool({ input_schema: exampleSchema({ properties: { city: { type: 'integer', enum: ['1', '2'] } } }) }),
    ],
  },

  tool(definition, path) {
    const root = inputSchemaOf(definition);
    const isStrict = asObject(definition).strict === true;
    return subschemas(root, [...path, 'input_schema']).map(({ schema, path: at }) => {
      if (!root || !isObject(schema)) return undefined;
      // A type that is misspelt has a finding of its own, as has a strict tool's broken reference.
      const hasKnownType = [schema.type]
        .flat()
        .every((name) => typeof name === 'string' && TYPE_NAME.test(name));
      return [
        hasKnownType && [valuesOfAnotherType(schema, at), idleKeywords(schema, at)],
        unmetChoice(schema, at),
        crossedBounds(schema, at),
        undescribedNames(schema, at),
        !isStrict && brokenReference(root, schema, at),
      ];
    });
  },
};

function valuesOfAnotherType(schema: JsonObject, path: Path): RuleFindings {
  const { type } = schema;
  return ['enum', 'const', 'default'].map((key) => {
    const given = schema[key];
    // Generators write `default: null` for any parameter that may be left out.
    if (given === undefined || (key === 'default' && given === null)) return undefined;
    const values = key === 'enum' ? asList(given) : [given];
    const stray = values.find((value) => !fitsType(value, type));
    if (stray === undefined) return undefined;
    const mended = values.map((value) => asType(value, type));
    const canMend = mended.every((value) => fitsType(value, type));
    const advice = key === 'enum' && type === 'array' ? ' To limit the items, move `enum` into `items`.' : '';
    return {
      path: [...path, key],
      message: `\`${key}\` has ${shown(stray)}, which the type ${shown(type)} rules out.${advice}`,
      ...(canMend && { fix: () => setField([...path, key], key === 'enum' ? mended : asType(given, type)) }),
    };
  });
}

function idleKeywords(schema: JsonObject, path: Path): RuleFindings {
  return OWN_KEYWORDS.filter(([sample]) => !fitsType(sample, schema.type)).flatMap(([, noun, keywords]) =>
    keywords
      .filter((key) => schema[key] != null && typeof schema[key] !== 'boolean')
      .map((key) => ({
        path: [...path, key],
        message: `\`${key}\` applies only to ${noun}, so it does nothing for the type ${shown(schema.type)}.`,
        fix: () => dropField([...path, key]),
      })),
  );
}

function unmetChoice(
  { enum: allowed, default: fallback, type }: JsonObject,
  path: Path,
): RuleFinding | undefined {
  if (!isList(allowed)) return undefined;
  if (allowed.length === 0) {
    const at = [...path, 'enum'];
    return { path: at, message: '`enum` is empty, so no value fits.', fix: () => dropField(at) };
  }
  if (fallback == null || allowed.some((value) => sameJson(asType(value, type), asType(fallback, type))))
    return undefined;
  return { path: [...path, 'default'], message: `The default, ${shown(fallback)}, is not in \`enum\`.` };
}

function crossedBounds(schema: JsonObject, path: Path): RuleFindings {
  return BOUNDS.map(([lower, upper]) => {
    const [least, most] = [schema[lower], schema[upper]];
    if (typeof least !== 'number' || typeof most !== 'number') return undefined;
    const isExclusive = `${lower}${upper}`.includes('exclusive');
    return (
      (isExclusive ? least >= most : least > most) && {
        path: [...path, lower],
        message: `\`${lower}\` is ${least} and \`${upper}\` is ${most}, so no value fits.`,
      }
    );
  });
}

function undescribedNames(schema: JsonObject, path: Path): RuleFindings {
  const { type, properties, required, additionalProperties } = schema;
  const isClosed = additionalProperties === false && schema.patternProperties === undefined;
  // A branch of `anyOf`, `if` and the like adds to the schema around it.
  const isBranch = type === undefined ? path.at(-2) !== 'properties' : typeof path.at(-1) === 'number';
  const isPart = DESCRIBES_MORE.some((key) => key in schema) || isObject(additionalProperties) || isBranch;
  if ((isPart && !isClosed) || !isObject(properties ?? {})) return undefined;
  const outcome = isClosed
    ? 'No other field is allowed, so no input fits.'
    : 'Claude is told nothing else of it.';
  return asList(required).map(
    (name, index) =>
      typeof name === 'string' &&
      !Object.hasOwn(asObject(properties), name) && {
        path: [...path, 'required', index],
        message: `\`${name}\` is required, but is not among the \`properties\`. ${outcome}`,
        fix: () => ({
          ...dropField([...path, 'required', index]),
          title: `Take \`${name}\` out of \`required\``,
        }),
      },
  );
}

function brokenReference(root: JsonObject, { $ref }: JsonObject, path: Path): RuleFinding | undefined {
  // An escaped pointer is not followed, so nothing is known of it.
  if (typeof $ref !== 'string' || !/^#\/[^%]*$/.test($ref) || resolveRef(root, $ref) !== undefined)
    return undefined;
  return { path: [...path, '$ref'], message: `${shown($ref)} leads to nothing in this schema.` };
}
