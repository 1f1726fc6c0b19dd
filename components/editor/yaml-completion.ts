// Monaco completes JSON from a schema by itself. This does the same for YAML.
import {
  asList,
  asObject,
  asString,
  isObject,
  textOrJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { entriesIn, outlineOfYaml, type Written } from '@/lib/suites/lines';

export interface Completion {
  readonly label: string;
  readonly isKey: boolean;
  readonly description: string;
}

const CURSOR = '‸';
/** A step into any item of a list. */
const ITEM = Symbol('item');
type Step = string | typeof ITEM;

/** What may be written next, where the text so far ends at the start of a word. */
export function completionsAfter(before: string, root: JsonObject): Completion[] {
  const path = pathToCursor(enclosingLines(before + CURSOR));
  if (!path) return [];
  const schemas = path.reduce(
    (found, step) => found.flatMap((schema) => alternativesOf(childOf(schema, step), root)),
    alternativesOf(root, root),
  );
  const followsKey = /:\s+$/.test(before.slice(before.lastIndexOf('\n') + 1));
  const completions = schemas.flatMap((schema) => [
    ...(followsKey ? [] : keysIn(schema, root)),
    ...valuesIn(schema),
  ]);
  return [...new Map(completions.map((completion) => [completion.label, completion])).values()];
}

/** The last line and those that it is nested in. The rest may be long, or broken, and says nothing of the path. */
function enclosingLines(text: string): string {
  const kept: string[] = [];
  let depth = Infinity;
  for (const line of text.split(/\r?\n/).reverse()) {
    // A list's dashes may stand directly below its key.
    const indent = line.search(/\S/) + (/^\s*-(\s|$)/.test(line) ? 0.5 : 0);
    if (indent < 0 || indent >= depth || /^\s*#/.test(line)) continue;
    kept.unshift(line);
    depth = indent;
  }
  return kept.join('\n');
}

function pathToCursor(text: string): Step[] | undefined {
  // Beside other keys, a bare word would be read as going on with the value above it.
  const asKey = text.replace(new RegExp(`(\\n *)${CURSOR}$`), `$1${CURSOR}:`);
  const open: string[] = [];
  for (const [mark] of text.matchAll(/"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[[\]{}]/g)) {
    if (mark === '[' || mark === '{') open.unshift(mark === '[' ? ']' : '}');
    else if (mark.length === 1) open.shift();
  }
  // The outer brackets may be only characters of some plain text.
  for (let count = 0; count <= open.length; count++) {
    try {
      return pathIn(outlineOfYaml(asKey + open.slice(0, count).join('')));
    } catch {
      continue;
    }
  }
  return undefined;
}

/** The cursor is the last thing in the text. */
function pathIn(written: Written): Step[] | undefined {
  const last = entriesIn(written).at(-1);
  if (written === CURSOR || last?.key === CURSOR) return [];
  const rest = last && pathIn(last.value);
  return rest && [typeof last.key === 'number' ? ITEM : last.key, ...rest];
}

const childOf = (schema: JsonObject, step: Step): Json | undefined =>
  step === ITEM ? schema.items : (asObject(schema.properties)[step] ?? schema.additionalProperties);

/** The schema itself, what it refers to within `root`, and each of its choices. */
function alternativesOf(value: Json | undefined, root: JsonObject): JsonObject[] {
  const schema = asObject(value);
  const [start, ...steps] = asString(schema.$ref).split('/');
  const target = start === '#' ? [steps.reduce((within, key) => asObject(within[key]), root)] : [];
  const others = [
    ...target,
    ...[schema.anyOf, schema.oneOf, schema.allOf].flatMap(asList),
    ...[schema.then, schema.else].filter(isObject),
  ];
  return [schema, ...others.flatMap((other) => alternativesOf(other, root))];
}

function keysIn({ properties }: JsonObject, root: JsonObject): Completion[] {
  return Object.entries(asObject(properties)).map(([label, property]) => ({
    label,
    isKey: true,
    description: asString(alternativesOf(property, root).find(({ description }) => description)?.description),
  }));
}

function valuesIn(schema: JsonObject): Completion[] {
  const booleans = schema.type === 'boolean' ? [true, false] : [];
  const constant = schema.const === undefined ? [] : [schema.const];
  return [...asList(schema.enum), ...asList(schema.examples), ...constant, ...booleans].map((value) => ({
    label: textOrJson(value),
    isKey: false,
    description: '',
  }));
}
