import { isObject, type JsonObject } from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { schemaMismatches } from '@/lib/protocol/schema';
import { call, exchange, result } from '../examples';
import { blockPath } from '../path';
import { describeMismatch } from '../phrases';
import { isPlainlyValid } from '../plainly-valid';
import type { RuleFinding, Rule } from '../rule';
import { inputSchemaOf } from '../schemas';
import { callsByName } from '../tool-uses';

/** Of a tool's calls that need the full validator, how many of the latest get it. */
const VALIDATED_PER_TOOL = 200;

const verdicts = new WeakMap<JsonObject, WeakMap<Call, RuleFinding | false>>();

export const inputMismatch: Rule = {
  id: 'input-mismatch',
  severity: 'warning',
  summary: 'A call’s input should satisfy its tool’s schema. The API does not check past calls.',
  cause:
    'The response was cut off by `max_tokens`, the schema has changed since, or the model erred. Validate input before running a tool, or set `strict`.',
  example: exchange([call({ input: { town: 'Oslo' } })], [result()]),

  request: (request) =>
    [...callsByName(request)].map(([name, calls]) => {
      const schema = inputSchemaOf(request.toolsByName.get(name));
      if (!schema) return undefined;
      const known = verdicts.get(schema) ?? new WeakMap<Call, RuleFinding | false>();
      verdicts.set(schema, known);
      return calls
        .filter(({ block: { input } }) => isObject(input) && !isPlainlyValid(schema, input))
        .slice(-VALIDATED_PER_TOOL)
        .map((made) => {
          const verdict = known.get(made) ?? validate(made, schema);
          known.set(made, verdict);
          return verdict;
        });
    }),
};

function validate(made: Call, schema: JsonObject): RuleFinding | false {
  const mismatch = schemaMismatches(schema, made.block.input ?? null)?.[0];
  return (
    mismatch !== undefined && {
      path: blockPath(made, 'input'),
      message: `This input breaks the schema of \`${made.name}\`. ${describeMismatch(mismatch)}`,
    }
  );
}
