import { isFailedResult, textOf } from '@/lib/protocol/blocks';
import {
  asList,
  asObject,
  isList,
  isObject,
  keysOf,
  tryParseJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import type { Call } from '@/lib/protocol/pairing';
import { call, exchange, result, schema, tool } from '../examples';
import { replaceWith } from '../fixes';
import { blockPath, type Path } from '../path';
import { kindOfValue } from '../phrases';
import type { CheckedRequest } from '../request';
import { resultsFor, type Round } from '../rounds';
import type { RuleFindings, Rule } from '../rule';
import { inputSchemaOf, resolveRef, ROOT_COMBINATORS } from '../schemas';

const MAX_DEPTH = 4;
const OPENS_JSON = /^\s*(?:\{\s*["}]|\[\s*["{[\]\d-])/;
/** How validators complain of it, for a trace that has no schemas. */
const COMPLAINT = /(?:object|array|list|dict)\b.{0,60}\bstr(?:ing)?\b|is not of type .(?:object|array)/i;

export const stringifiedValue: Rule = {
  id: 'stringified-value',
  severity: 'warning',
  summary:
    'An object or a list in a call’s input should not come as a string of JSON, unless the schema asks for a string.',
  cause:
    'The model wrote the value as text, as it does most where a parameter has no plain `type` beside its name. Give it one, or set `strict`.',
  example: {
    tools: [
      tool({ input_schema: schema({ properties: { city: { description: 'Its name and country.' } } }) }),
    ],
    ...exchange([call({ input: { city: '{"name": "Oslo"}' } })], [result()]),
  },

  call(made, round) {
    if (made.side !== 'client' || !isObject(made.block.input)) return undefined;
    const found = jsonTextsIn(made.block.input, []);
    return found.length > 0 && ((request) => found.map((text) => judge(made, text, round, request)));
  },
};

interface JsonText {
  /** From the root of the input. */
  readonly path: Path;
  readonly parsed: Json;
}

function jsonTextsIn(value: JsonObject | readonly Json[], path: Path, found: JsonText[] = []): JsonText[] {
  for (const step of isList(value) ? value.keys() : keysOf(value)) {
    const item = (value as JsonObject)[step];
    const parsed = typeof item === 'string' && OPENS_JSON.test(item) ? tryParseJson(item) : undefined;
    if (parsed !== undefined) found.push({ path: [...path, step], parsed });
    else if (typeof item === 'object' && item && path.length < MAX_DEPTH)
      jsonTextsIn(item, [...path, step], found);
  }
  return found;
}

function judge(
  made: Call,
  { path, parsed }: JsonText,
  round: Round,
  { toolsByName }: CheckedRequest,
): RuleFindings {
  const root = inputSchemaOf(toolsByName.get(made.name));
  const schemas = root ? schemasAt(root, path) : [];
  const types = schemas.flatMap(({ type }) => type ?? []);
  const isRefused = (): boolean =>
    resultsFor(round, made.id).some(
      ({ block }) => isFailedResult(block) && COMPLAINT.test(textOf(block.content)),
    );
  if (root ? schemas.length === 0 || types.includes('string') : !isRefused()) return undefined;
  const at = blockPath(made, 'input', ...path);
  const untyped = root && types.length === 0 ? ' Its schema gives it no `type`.' : '';
  return {
    path: at,
    message: `\`${path.join('.')}\` is ${kindOfValue(parsed)} written as a string.${untyped}`,
    explains: ['input-mismatch'],
    fix: () => replaceWith('Parse the text', at, parsed),
  };
}

/** The schemas that may describe the value at a path. */
function schemasAt(root: JsonObject, path: Path): JsonObject[] {
  const withAlternatives = (starts: readonly (Json | undefined)[]): JsonObject[] => {
    const all = new Set(starts.filter(isObject));
    for (const each of all) {
      const others = [resolveRef(root, each.$ref), ...ROOT_COMBINATORS.flatMap((key) => asList(each[key]))];
      for (const other of others) if (isObject(other)) all.add(other);
    }
    return [...all];
  };
  return path.reduce(
    (schemas: JsonObject[], step) =>
      withAlternatives(
        schemas.map((each) => (typeof step === 'number' ? each.items : asObject(each.properties)[step])),
      ),
    withAlternatives([root]),
  );
}
