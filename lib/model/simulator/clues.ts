import { asList, asObject, asString, isList, isObject, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { queryFrom } from './built-in';
import { mentionsIn, type Mention, type MentionKind } from './mentions';
import { resultText, type PastCall, type Situation } from './situation';
import { stem, stemsOf, wordsIn } from './words';

/** Everything that a call's input can be taken from. */
export interface Clues {
  readonly situation: Situation;
  /** The part of the prompt that the tool was chosen for. */
  readonly text: string;
  /** The mentions in that part, and those in the rest of the prompt. */
  readonly near: readonly Mention[];
  readonly far: readonly Mention[];
  /** What this input has used so far, so that `from` and `to` get different values. */
  readonly taken: Set<Mention | Json>;
}

export interface Parameter {
  readonly name: string;
  readonly schema: JsonObject;
  /** An optional parameter is filled only on good evidence. */
  readonly isRequired: boolean;
}

/** The simulator has no clock. */
export const TODAY = '2027-01-04';
const DAYS_FROM_TODAY: Readonly<Record<string, number>> = {
  yesterday: -1,
  昨天: -1,
  today: 0,
  今天: 0,
  tomorrow: 1,
  明天: 1,
};
const RESULT_CHARACTERS_READ = 2000;
const FACTS_READ = 500;

/** By a parameter's name and format, the kinds of mention that can fill it, best first. */
const WANTED: readonly (readonly [RegExp, readonly MentionKind[]])[] = [
  [/\b(?:url|uri|link|href)\b/, ['url']],
  [/\b(?:email|recipient|cc)\b/, ['email']],
  [/\b(?:date|day|when|deadline|due)\b/, ['date']],
  [/\b(?:path|fil|filenam|directory|dir|folder)\b/, ['path', 'quoted']],
  [/\b(?:id|sku|number|ref|referenc|key)\b/, ['id', 'number', 'code']],
  [/\b(?:ticker|symbol|currency|cod|airport)\b/, ['code', 'id', 'name', 'word']],
  [/\b(?:city|location|plac|country|destination|origin|region)\b/, ['name', 'code', 'quoted', 'word']],
];
const ANY_NAME: readonly MentionKind[] = ['quoted', 'email', 'name', 'code', 'id', 'url', 'path', 'word'];
const UNMISTAKABLE = new Set<MentionKind>(['url', 'email', 'date', 'path', 'id', 'code']);
const QUERY = /\b(?:query|q|question|search|keyword|topic|term)\b/;
const PROSE = /\b(?:text|messag|body|content|not|reason|description|summary|subject|titl|comment|prompt)\b/;
const ARITHMETIC = /[(\d][\d\s.()]*(?:[-+*/^%×÷][\d\s.()]+)+/;
const PREPOSITIONS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/from|origin|source|start|depart/i, ['from', '從', '从']],
  [/^to|_to$|dest|target|end|recipient/i, ['to', 'into', '到']],
];

const isNumeric = ({ type }: JsonObject): boolean => type === 'number' || type === 'integer';

function signature({ name, schema }: Parameter): string {
  return stemsOf(`${name} ${asString(schema.format)}`).join(' ');
}

function kindsFor(parameter: Parameter): readonly MentionKind[] {
  if (isNumeric(parameter.schema)) return ['number'];
  const words = signature(parameter);
  return WANTED.find(([pattern]) => pattern.test(words))?.[1] ?? ANY_NAME;
}

/** Whether a mention is just what a parameter is for, as AAPL is for `ticker`. */
export function isMadeFor(parameter: Parameter, { kind }: Mention): boolean {
  return UNMISTAKABLE.has(kind) && kindsFor(parameter)[0] === kind;
}

/** A value for a string, number, boolean or enum, where the conversation holds one. */
export function findValue(parameter: Parameter, clues: Clues): Json | undefined {
  const { schema, name, isRequired } = parameter;
  const { calls, earlier, prompt } = clues.situation;
  if (isList(schema.enum)) return namedOption(parameter, clues) ?? factFor(parameter, calls);
  if (schema.type === 'boolean') {
    const said = stemsOf(clues.text);
    return stemsOf(name).some((word) => said.includes(word))
      ? !/\b(?:no|not|without|don't)\b/i.test(clues.text)
      : undefined;
  }
  if (!isRequired) return takeMention(parameter, clues.near, clues);
  return (
    proseFor(parameter, clues) ??
    takeMention(
      parameter,
      clues.near.filter(({ kind }) => kind !== 'word'),
      clues,
    ) ??
    factFor(parameter, calls) ??
    takeMention(parameter, [...clues.near, ...clues.far], clues) ??
    mentionInResults(parameter, calls) ??
    factFor(parameter, earlier) ??
    (/expr|formula|equation/i.test(name) ? queryFrom(prompt) : undefined)
  );
}

function proseFor(parameter: Parameter, clues: Clues): string | undefined {
  if (isNumeric(parameter.schema)) return undefined;
  if (/expr|formula|equation/i.test(parameter.name)) return ARITHMETIC.exec(clues.text)?.[0].trim();
  const words = signature(parameter);
  if (kindsFor(parameter) !== ANY_NAME || !(QUERY.test(words) || PROSE.test(words))) return undefined;
  const quoted = clues.near.find((mention) => mention.kind === 'quoted' && !clues.taken.has(mention));
  if (quoted) clues.taken.add(quoted);
  return quoted?.text ?? (QUERY.test(words) ? queryFrom(clues.text) : clues.text);
}

function isCued({ name }: Parameter, { before, after = '' }: Pick<Mention, 'before' | 'after'>): boolean {
  const prepositions = PREPOSITIONS.find(([pattern]) => pattern.test(name))?.[1] ?? [];
  const last = before.at(-1) ?? '';
  return prepositions.includes(last) || stemsOf(name).some((word) => word === last || word === after);
}

function takeMention(parameter: Parameter, mentions: readonly Mention[], { taken }: Clues): Json | undefined {
  const kinds = kindsFor(parameter);
  const fitting = kinds.flatMap((kind) =>
    mentions.filter((mention) => mention.kind === kind && !taken.has(mention)),
  );
  const mention =
    fitting.find((candidate) => candidate.kind !== 'word' && isCued(parameter, candidate)) ??
    fitting.find((candidate) => parameter.isRequired || isMadeFor(parameter, candidate));
  if (!mention) return undefined;
  taken.add(mention);
  return valueOf(mention, parameter.schema);
}

function valueOf({ kind, text }: Mention, schema: JsonObject): Json | undefined {
  if (isNumeric(schema)) return tryParseJson(text.replaceAll(',', '').replace(/^0+(?=\d)/, ''));
  if (kind !== 'date') return text;
  const days = DAYS_FROM_TODAY[text.toLowerCase()];
  const date =
    days === undefined ? text : new Date(Date.parse(TODAY) + days * 86_400_000).toISOString().slice(0, 10);
  return schema.format === 'date-time' && !date.includes('T') ? `${date}T09:00:00Z` : date;
}

function namedOption(parameter: Parameter, { text, situation, taken }: Clues): Json | undefined {
  const options = asList(parameter.schema.enum).filter((option) => !taken.has(option));
  const said = wordsIn(`${text} ${situation.prompt}`).map((word) => stem(word.text));
  const named = said.flatMap((_word, at) =>
    options
      .filter((option) => {
        const words = wordsIn(String(option as string)).map((word) => stem(word.text));
        return words.length > 0 && words.every((word, offset) => said[at + offset] === word);
      })
      .map((option) => ({ option, before: said.slice(0, at) })),
  );
  const option = (named.find((candidate) => isCued(parameter, candidate)) ?? named[0])?.option;
  if (option !== undefined) taken.add(option);
  return option;
}

/** A field of the same name in a result or an earlier input. `find_customer`'s `id` is a `customer_id`. */
export function factFor({ name }: Pick<Parameter, 'name'>, calls: readonly PastCall[]): Json | undefined {
  const wanted = stemsOf(name);
  for (const call of calls.filter(({ failed }) => !failed).reverse()) {
    const fields = fieldsOf([tryParseJson(resultText(call)) ?? null, call.input]);
    const context = stemsOf(call.name);
    const field =
      fields.find(([key]) => key === name) ??
      fields.find(([key]) => {
        const words = stemsOf(key);
        const isNamed = wanted.every((word) => words.includes(word) || context.includes(word));
        return isNamed && words.length > 0 && words.at(-1) === wanted.at(-1);
      });
    if (field) return field[1];
  }
  return undefined;
}

/** Shallowest first. */
function fieldsOf(roots: readonly Json[]): [string, Json][] {
  const fields: [string, Json][] = [];
  const queue = [...roots];
  for (const value of queue) {
    if (queue.length > FACTS_READ) break;
    if (isList(value)) queue.push(...value.slice(0, 1));
    for (const [key, item] of Object.entries(asObject(value))) {
      if (item == null) continue;
      if (!isObject(item)) fields.push([key, item]);
      if (typeof item === 'object') queue.push(item);
    }
  }
  return fields;
}

function mentionInResults(parameter: Parameter, calls: readonly PastCall[]): Json | undefined {
  const last = calls.findLast(({ failed, isServer }) => !failed && !isServer);
  const text = last ? resultText(last).slice(0, RESULT_CHARACTERS_READ).replaceAll('"', ' ') : '';
  const isAddressee = /^to$/i.test(parameter.name);
  const mention = mentionsIn(text).find(
    (candidate) => isMadeFor(parameter, candidate) || (isAddressee && candidate.kind === 'email'),
  );
  return mention && valueOf(mention, parameter.schema);
}
