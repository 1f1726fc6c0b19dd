import { asList, asObject, asString, isList, isObject, textOrJson, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { queryFrom } from './built-in';
import { mentionsIn, type Mention, type MentionKind } from './mentions';
import { resultText, type PastCall, type Situation } from './situation';
import { plainWords, shorten, stem, stemsOf } from './words';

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
const LONGEST_HEADING = 50;

/** By a parameter's name and format, the kinds of mention that can fill it, best first. */
const WANTED: readonly (readonly [RegExp, readonly MentionKind[]])[] = [
  [/\b(?:url|uri|link|href)\b/, ['url']],
  [/\b(?:email|recipient|cc)\b/, ['email']],
  [/\b(?:date|day|when|deadline|due)\b/, ['date']],
  [/\b(?:path|file|filename|directory|dir|folder)\b/, ['path', 'quoted']],
  [/\b(?:id|sku|number|ref|reference|key)\b/, ['id', 'number', 'code']],
  [/\b(?:ticker|symbol|currency|code|airport)\b/, ['code', 'id', 'name', 'word']],
  [/\b(?:city|citie|location|place|country|destination|origin|region)\b/, ['name', 'code', 'quoted', 'word']],
];
const ANY_NAME: readonly MentionKind[] = ['quoted', 'email', 'name', 'code', 'id', 'url', 'path', 'word'];
const UNMISTAKABLE = new Set<MentionKind>(['url', 'email', 'date', 'path', 'id', 'code']);
const QUERY = /\b(?:query|q|question|search|keyword|topic|term)\b/;
const PROSE = /\b(?:text|message|body|content|note|reason|description|summary|comment|prompt)\b/;
const HEADING = /\b(?:title|subject)\b/;
export const ARITHMETIC = /[(\d][\d.()]*(?:(?: ?[+*/^×÷] ?| - )[(\d][\d.()]*)+(?<!\.)/;
const PREPOSITIONS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/from|origin|source|start|depart/i, ['from', '從', '从']],
  [/^to|_to$|dest|target|end|recipient/i, ['to', 'into', '到']],
];

const isNumeric = ({ type }: JsonObject): boolean => type === 'number' || type === 'integer';

function signature({ name, schema }: Parameter): string {
  return plainWords(`${name} ${asString(schema.format)}`)
    .map((word) => word.replace(/s$/, ''))
    .join(' ');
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
  if (words === 'to') return addressIn(clues);
  if (/zone|tz/.test(words)) return timeZoneIn(clues);
  const isProse = [QUERY, PROSE, HEADING].some((pattern) => pattern.test(words));
  if (kindsFor(parameter) !== ANY_NAME || !isProse) return undefined;
  const quoted = clues.near.find((mention) => mention.kind === 'quoted' && !clues.taken.has(mention));
  if (quoted) clues.taken.add(quoted);
  if (quoted || QUERY.test(words)) return quoted?.text ?? queryFrom(clues.text);
  const said =
    clues.text.replace(/^.*?(?:\b(?:that|saying|about|to say)\s|[:：]\s*(?!\/))/, '') || clues.text;
  const name = said === clues.text ? clues.near.find(({ kind }) => kind === 'name') : undefined;
  return HEADING.test(words) ? (name?.text ?? shorten(said, LONGEST_HEADING)) : said;
}

/** `to` is an address where one is at hand, and otherwise a place or a unit. */
function addressIn({ near, situation }: Clues): string | undefined {
  const isGiven = near.some(({ kind, before }) => kind === 'email' || before.at(-1) === 'to');
  return isGiven ? undefined : asString(factFor({ name: 'email' }, situation.calls)) || undefined;
}

function timeZoneIn({ near, far, taken }: Clues): string | undefined {
  const zones = Intl.supportedValuesOf('timeZone');
  for (const mention of [...near, ...far]) {
    const city = `/${mention.text.replaceAll(' ', '_').toLowerCase()}`;
    const zone = zones.find((name) => name.toLowerCase().endsWith(city));
    if (!zone) continue;
    taken.add(mention);
    return zone;
  }
  return undefined;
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
  const said = plainWords(`${text} ${situation.prompt}`).map(stem);
  const named = said.flatMap((_word, at) =>
    options
      .filter((option) => {
        const words = plainWords(textOrJson(option)).map(stem);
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

  const mention = mentionsIn(text).find((candidate) => isMadeFor(parameter, candidate));
  return mention && valueOf(mention, parameter.schema);
}
