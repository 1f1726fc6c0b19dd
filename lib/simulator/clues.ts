import { asList, asString, isList, textOrJson, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { queryFrom } from './built-in';
import { factFor } from './facts';
import { isKind, mentionsIn, withScheme, type Mention, type MentionKind } from './mentions';
import { dateOf, numberOf, timeOf } from './quantities';
import { resultOpening, resultText, type PastCall, type Situation } from './situation';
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
  /** The other parameters of the same object. "70 kg" is left for `weight_kg`. */
  readonly siblings?: readonly string[];
}

const LONGEST_HEADING = 50;

/** By a parameter's name and format, the kinds of mention that can fill it, best first. */
const WANTED: readonly (readonly [RegExp, readonly MentionKind[]])[] = [
  [/\b(?:url|uri|link|href)\b/, ['url']],
  [/\b(?:email|recipient|cc)\b/, ['email']],
  [/\b(?:date|day|when|deadline|due)\b/, ['date']],
  [/\btime$/, ['time', 'date']],
  [/\b(?:repo|repository|channel)\b/, ['id', 'quoted', 'path', 'name', 'word']],
  [/\b(?:path|file|filename|directory|dir|folder)\b/, ['path', 'quoted']],
  [/\b(?:id|sku|number|ref|reference|key)\b/, ['id', 'quoted', 'number', 'code']],
  [/\b(?:ticker|symbol|currency|code|airport)\b/, ['code', 'quoted', 'id', 'name', 'word']],
  [/\b(?:city|citie|location|place|country|destination|origin|region)\b/, ['name', 'code', 'quoted', 'word']],
];
const ANY_NAME: readonly MentionKind[] = ['quoted', 'email', 'name', 'code', 'id', 'url', 'path', 'word'];
const UNMISTAKABLE = new Set<MentionKind>(['url', 'email', 'date', 'path', 'id', 'code']);
const QUERY = /\b(?:query|querie|q|sql|question|search|keyword|topic|term)\b/;
const PROSE = /\b(?:text|message|body|content|note|reason|description|summary|comment|prompt)\b/;
const HEADING = /\b(?:title|subject)\b/;
export const ARITHMETIC = /[(\d][\d.()]*(?:(?: ?[+*/^×÷] ?| - )[(\d][\d.()]*)+(?<!\.)/;
const SQL = /\b(?:SELECT|INSERT|UPDATE|DELETE) .*[^.\s]/s;
const STREET_ADDRESS = /\b\d+\w? \p{Lu}[^.?!]*/u;
const SWITCH = /^(?:is_?)?(?:on|enabled?|active|state)$/i;
const PREPOSITIONS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/from|origin|source|start|depart/i, ['from', '從', '从']],
  [/^to(?:$|_|[A-Z])|_to$|[dD]est|[tT]arget|^end|recipient/, ['to', 'into', '到', '成']],
  [/artist|author|divisor|factor|^[by]$/i, ['by']],
];

const isNumeric = ({ type }: JsonObject): boolean => type === 'number' || type === 'integer';

function signature({ name, schema }: Pick<Parameter, 'name' | 'schema'>): string {
  return plainWords(`${name} ${asString(schema.format)}`)
    .map((word) => word.replace(/s$/, ''))
    .join(' ');
}

export const takesQuery = (name: string): boolean => QUERY.test(signature({ name, schema: {} }));

/** Such a parameter has the first claim on quoted text. */
export function takesProse(parameter: Parameter): boolean {
  const words = signature(parameter);
  return kindsFor(parameter) === ANY_NAME && [QUERY, PROSE, HEADING].some((pattern) => pattern.test(words));
}

export function kindsFor(parameter: Pick<Parameter, 'name' | 'schema'>): readonly MentionKind[] {
  if (isNumeric(parameter.schema)) return ['number'];
  const words = signature(parameter);
  return WANTED.find(([pattern]) => pattern.test(words))?.[1] ?? ANY_NAME;
}

export const isUnmistakably = (mention: Mention, kind: MentionKind | undefined): boolean =>
  UNMISTAKABLE.has(mention.inner ?? mention.kind) && isKind(mention, kind);

/** Whether a mention is just what a parameter is for, as AAPL is for `ticker`. */
const isMadeFor = (parameter: Parameter, mention: Mention): boolean =>
  isUnmistakably(mention, kindsFor(parameter)[0]);

/** A value for a string, number, boolean or enum, where the conversation holds one. */
export function findValue(parameter: Parameter, clues: Clues): Json | undefined {
  const { schema, name, isRequired } = parameter;
  const { calls, earlier, prompt } = clues.situation;
  if (isList(schema.enum)) return namedOption(parameter, clues) ?? factFor(name, calls);
  if (schema.type === 'boolean') return flagFor(name, clues.text);
  if (!isRequired) return takeMention(parameter, clues.near, clues);
  return (
    proseFor(parameter, clues) ??
    takeMention(
      parameter,
      clues.near.filter((mention) => isClearlyFor(parameter, mention)),
      clues,
    ) ??
    computedNumber(parameter, clues) ??
    factFor(name, calls) ??
    takeMention(parameter, [...clues.near, ...clues.far], clues) ??
    mentionInResults(parameter, calls) ??
    factFor(name, earlier) ??
    (/expr|formula|equation/i.test(name) ? queryFrom(prompt) : undefined)
  );
}

function flagFor(name: string, text: string): boolean | undefined {
  if (SWITCH.test(name)) return !/\b(?:off|disable|deactivate|stop)\b|關/i.test(text);
  const said = stemsOf(text);
  return stemsOf(name).some((word) => said.includes(word))
    ? !/\b(?:no|not|without|don't)\b/i.test(text)
    : undefined;
}

function proseFor(parameter: Parameter, clues: Clues): string | undefined {
  if (isNumeric(parameter.schema)) return undefined;
  if (/expr|formula|equation/i.test(parameter.name)) return ARITHMETIC.exec(clues.text)?.[0].trim();
  const words = signature(parameter);
  if (words === 'to') return addressIn(clues);
  if (/zone|tz/.test(words)) return timeZoneIn(clues);
  if (parameter.name === 'address') return STREET_ADDRESS.exec(clues.text)?.[0];
  if (!takesProse(parameter)) return undefined;
  const quotes = clues.near.filter((mention) => mention.kind === 'quoted' && !clues.taken.has(mention));
  const quoted =
    quotes.find((mention) => isCued(parameter.name, mention)) ??
    quotes.find((mention) => !isSpokenFor(parameter, mention));
  if (quoted) clues.taken.add(quoted);
  if (quoted || QUERY.test(words))
    return quoted?.text ?? SQL.exec(clues.situation.prompt)?.[0] ?? queryFrom(clues.text);
  const said =
    clues.text.replace(/^.*?(?:\b(?:that|saying|about|to say)\s|[:：]\s*(?!\/))/, '') || clues.text;
  if (!HEADING.test(words)) return said;
  const name =
    said === clues.text
      ? clues.near.find((mention) => mention.kind === 'name' && !clues.taken.has(mention))
      : undefined;
  return name?.text ?? shorten(said.replace(/[.。]$/, ''), LONGEST_HEADING);
}

/** `to` is an address where one is at hand, and otherwise a place or a unit. */
function addressIn({ near, situation }: Clues): string | undefined {
  const isGiven = near.some(({ kind, before }) => kind === 'email' || before.at(-1) === 'to');
  return isGiven ? undefined : asString(factFor('email', situation.calls)) || undefined;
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

function isCued(name: string, { before, after = '' }: Pick<Mention, 'before' | 'after'>): boolean {
  const prepositions = PREPOSITIONS.find(([pattern]) => pattern.test(name))?.[1] ?? [];
  const last = before.at(-1) ?? '';
  return prepositions.includes(last) || stemsOf(name).some((word) => word === last || word === after);
}

const isNamedBy = (name: string, { before }: Mention): boolean => stemsOf(name).includes(before.at(-1) ?? '');

function isSpokenFor({ siblings = [] }: Parameter, mention: Mention): boolean {
  return siblings.some((name) => isCued(name, mention));
}

/** Such a mention counts for more than a result does. A bare number, where text is wanted, is not one. */
function isClearlyFor(parameter: Parameter, mention: Mention): boolean {
  if (mention.kind === 'word') return false;
  if (isCued(parameter.name, mention)) return true;
  return !isSpokenFor(parameter, mention) && (mention.kind !== 'number' || isNumeric(parameter.schema));
}

/** "Then multiply by 2" goes on from the number that the last call returned. */
function computedNumber({ schema }: Parameter, { situation, taken }: Clues): Json | undefined {
  const last = situation.calls.at(-1);
  const value = last && isNumeric(schema) ? tryParseJson(resultText(last)) : undefined;
  if (typeof value !== 'number' || taken.has(value)) return undefined;
  taken.add(value);
  return value;
}

function takeMention(parameter: Parameter, mentions: readonly Mention[], clues: Clues): Json | undefined {
  const left = mentions.filter((mention) => !clues.taken.has(mention));
  // Quoted text that is given for the parameter by name fits it, whatever it looks like.
  const named = left.filter(
    (mention) =>
      mention.kind === 'quoted' && isNamedBy(parameter.name, mention) && !isNumeric(parameter.schema),
  );
  const fitting = [
    ...named,
    ...kindsFor(parameter).flatMap((kind) => left.filter((mention) => isKind(mention, kind))),
  ];
  const free = fitting.filter((candidate) => !isSpokenFor(parameter, candidate));
  const mention =
    fitting.find((candidate) => candidate.kind !== 'word' && isCued(parameter.name, candidate)) ??
    [...free, ...fitting].find((candidate) => parameter.isRequired || isMadeFor(parameter, candidate));
  if (!mention) return undefined;
  clues.taken.add(mention);
  return valueOf(mention, parameter, clues.near);
}

function valueOf(mention: Mention, parameter: Parameter, near: readonly Mention[] = []): Json | undefined {
  const { schema } = parameter;
  const { text, inner } = mention;
  // Quoted text stays as it is, unless the schema asks for a format.
  const kind = (schema.format !== undefined && inner) || mention.kind;
  if (isNumeric(schema)) return numberOf(text);
  if (kind === 'url' && kindsFor(parameter)[0] === 'url') return withScheme(text);
  if (kind === 'time') return timeOf(text);
  if (kind !== 'date') return text;
  const date = dateOf(text);
  if (schema.format !== 'date-time' || date.includes('T')) return date;
  return `${date}T${timeOf(near.find((mention) => mention.kind === 'time')?.text ?? '9:00')}:00Z`;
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
  const option = (named.find((candidate) => isCued(parameter.name, candidate)) ?? named[0])?.option;
  if (option !== undefined) taken.add(option);
  return option;
}

function mentionInResults(parameter: Parameter, calls: readonly PastCall[]): Json | undefined {
  const last = calls.findLast(({ failed, isServer }) => !failed && !isServer);
  const text = last ? resultOpening(last).replaceAll('"', ' ') : '';

  const mention = mentionsIn(text).find((candidate) => isMadeFor(parameter, candidate));
  return mention && valueOf(mention, parameter);
}
