import { dotted, valueAt, type Path } from '@/lib/contract/path';
import { asNumber, asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { propertiesOf, validate } from '@/lib/protocol/schema';
import { suggestion, type Mistake } from './mistakes';

/** In YAML's `{ why: No, it ran }`, the comma ends the text and what follows is a key. */
const QUOTE_COMMAS = ' If this is part of a text that has a comma, put that text in quotes.';

/** Where a file departs from the schema of its format, whose `version` is a constant. */
export function misshapen(value: Json, format: JsonObject, noun: string): Mistake | undefined {
  const { version } = asObject(value);
  if (asNumber(version) > asNumber(valueAt(format, ['properties', 'version', 'const'])))
    return { path: ['version'], reason: `This ${noun} was written by a later Loopstep. Upgrade to open it.` };
  // The schema is our own, so the work grows only with the file.
  const { mismatches, whyUnchecked } = validate(format, value, Infinity);
  if (!mismatches) return { path: [], reason: `The ${noun} cannot be checked, since ${whyUnchecked}.` };
  // A misspelt key is also a missing one, and the misspelling is the cause.
  const mismatch = mismatches.find(({ keyword }) => keyword === 'false') ?? mismatches[0];
  if (!mismatch) return undefined;
  const { keys: path, keyword, message } = mismatch;
  if (keyword !== 'false') return { path, reason: `\`${dotted(path) || `The ${noun}`}\`: ${message}` };
  const key = String(path.at(-1));
  const place = path.length > 1 ? ` in \`${dotted(path.slice(0, -1))}\`` : '';
  const hint = suggestion(key, keysAllowedAt(format, value, path)) + (key.includes(' ') ? QUOTE_COMMAS : '');
  return { path, reason: `Unknown key \`${key}\`${place}.${hint}` };
}

/** The keys that the schema knows beside the one at this path. */
function keysAllowedAt(format: JsonObject, root: Json, path: Path): string[] {
  const resolved = (schema: Json | undefined, value: Json | undefined): Json | undefined => {
    const { $ref, if: test, then: met, else: otherwise } = asObject(schema);
    if (typeof $ref === 'string') return resolved(valueAt(format, $ref.split('/').slice(1)), value);
    if (!test) return schema;
    return resolved(validate(test, value ?? null).mismatches?.length ? otherwise : met, value);
  };
  const parent = path.slice(0, -1).reduce<Json | undefined>((schema, key, depth) => {
    const { properties, items, additionalProperties } = asObject(schema);
    const inner = typeof key === 'number' ? items : (asObject(properties)[key] ?? additionalProperties);
    return resolved(inner, valueAt(root, path.slice(0, depth + 1)));
  }, format);
  return Object.keys(propertiesOf(parent));
}
