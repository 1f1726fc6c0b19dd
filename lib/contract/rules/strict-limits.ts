import { asList, asObject, isList, type Json } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import { remove } from '../edits';
import { schema as exampleSchema, tool } from '../examples';
import { dotted, type Path } from '../path';
import type { RuleFinding, Rule } from '../rule';
import { inputSchemaOf, outputFormats, subschemas } from '../schemas';

type Measure = 'tools' | 'optional' | 'unions';

const LIMITS: { measure: Measure; limit: number; noun: string; apiError: (count: number) => string }[] = [
  {
    measure: 'tools',
    limit: 20,
    noun: 'strict tool',
    apiError: (count) =>
      `Too many strict tools (${count}). The maximum number of strict tools supported is 20.`,
  },
  {
    measure: 'optional',
    limit: 24,
    noun: 'optional parameter',
    apiError: (count) =>
      `Schemas contains too many optional parameters (${count}), which would make grammar compilation inefficient.`,
  },
  {
    measure: 'unions',
    limit: 16,
    noun: 'union-typed parameter',
    apiError: (count) =>
      `Schemas contains too many parameters with union types (${count} parameters with type arrays or anyOf).`,
  },
];

interface Load extends Record<Measure, number> {
  readonly path: Path;
  readonly isDeferred: boolean;
}

const manyOptional = Object.fromEntries(
  Array.from({ length: 25 }, (_, index) => [`p${index}`, { type: 'string' }]),
);

export const strictLimits: Rule = {
  id: 'strict-limits',
  severity: 'error',
  summary:
    'A request has at most 20 strict tools, and its strict schemas at most 24 optional and 16 union-typed parameters in all.',
  cause:
    '`strict` is set on every tool. Keep it for those whose input must be exact, and make their parameters required.',
  wording: [
    'Too many strict tools',
    'too many optional parameters',
    'too many parameters with union types',
    'too complex for compilation',
  ],
  example: {
    tools: [
      tool({
        strict: true,
        input_schema: exampleSchema({ properties: manyOptional, required: [], additionalProperties: false }),
      }),
    ],
  },

  request({ tools, params }) {
    const loads = [
      ...outputFormats(params).map(({ path, format }) => loadOf(format.schema, path)),
      ...tools.flatMap((definition, index) => {
        const { strict, defer_loading } = asObject(definition);
        return strict === true
          ? loadOf(inputSchemaOf(definition), ['tools', index], defer_loading === true)
          : [];
      }),
    ];
    // Whether deferred tools count is not known.
    const certain = excess(loads.filter(({ isDeferred }) => !isDeferred));
    const possible = certain ?? excess(loads);
    if (possible) return { ...possible, severity: certain ? 'error' : 'warning' };
    return loads.map(
      (load) =>
        LIMITS.some(({ measure, limit }) => load[measure] === limit) && {
          path: load.path,
          severity: 'warning',
          message: 'This one schema uses a whole limit. Such schemas have been refused as too complex.',
          apiError: 'Schema is too complex for compilation.',
        },
    );
  },
};

function loadOf(root: Json | undefined, path: Path, isDeferred = false): Load {
  const load = { path, isDeferred, tools: Number(path[0] === 'tools'), optional: 0, unions: 0 };
  for (const { schema } of subschemas(root, [])) {
    const { properties, required } = asObject(schema);
    for (const [name, property] of Object.entries(asObject(properties))) {
      const { type, anyOf } = asObject(property);
      if (!asList(required).includes(name)) load.optional++;
      if (asList(type).length > 1 || isList(anyOf)) load.unions++;
    }
  }
  return load;
}

function excess(loads: readonly Load[]): RuleFinding | undefined {
  for (const { measure, limit, noun, apiError } of LIMITS) {
    let used = 0;
    const over = loads.filter((load) => {
      const fits = used + load[measure] <= limit;
      if (fits) used += load[measure];
      return !fits;
    });
    const [first] = over;
    if (!first) continue;
    const total = over.reduce((sum, load) => sum + load[measure], used);
    const switches = over.filter((load) => load.tools).map(({ path }) => [...path, 'strict']);
    const fix = {
      title: `Switch \`strict\` off for ${plural(switches.length, 'tool')}`,
      edits: switches.map(remove),
      dropped: switches.map(dotted),
    };
    return {
      path: first.path,
      message: `The request has ${plural(total, noun)}, and this schema takes it past the limit of ${limit}.`,
      apiError: apiError(total),
      fix: switches.length > 0 ? () => fix : undefined,
    };
  }
  return undefined;
}
