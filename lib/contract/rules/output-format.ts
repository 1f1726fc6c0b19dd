import { asObject, isObject } from '@/lib/protocol/json';
import { replaceWith } from '../fixes';
import { wrongKind } from '../phrases';
import type { Rule } from '../rule';
import { outputFormats } from '../schemas';
import { schema } from '../examples';

export const outputFormat: Rule = {
  id: 'output-format',
  severity: 'error',
  summary: 'An output format has its JSON Schema directly under `schema`.',
  cause: 'The format is nested as in OpenAI’s `response_format`.',
  wording: ['format.schema: Field required'],
  example: {
    output_config: {
      format: { type: 'json_schema', json_schema: { schema: schema({ additionalProperties: false }) } },
    },
  },

  request: ({ params }) =>
    outputFormats(params).map(({ path, format }) => {
      if (isObject(format.schema) || (format.type !== 'json_schema' && path[0] !== 'output_format'))
        return undefined;
      const nested = asObject(format.json_schema).schema;
      return {
        ...wrongKind([...path, 'schema'], format.schema, 'an object'),
        fix: nested
          ? () =>
              replaceWith('Lift the schema out of `json_schema`', path, {
                type: 'json_schema',
                schema: nested,
              })
          : undefined,
      };
    }),
};
