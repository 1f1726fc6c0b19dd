// When two requests count as the same, and where they first differ. Every replay decides it here.
import { contentBlocks } from '@/lib/protocol/blocks';
import { takeMcpTokens } from '@/lib/protocol/credentials';
import { asList, asObject, isList, isObject, sameJson, stringifyJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { essenceOfBlock, essenceOfMessage } from '@/lib/protocol/loose';
import type { SentRequest } from './format';

type Path = readonly (string | number)[];

/** The parts of a request that may differ from the recording. */
export interface Varying {
  /** Such as `metadata.user_id`. A `*` stands for any one key or index. */
  readonly places?: readonly string[];
  /** Global patterns, for text in any string. */
  readonly texts?: readonly RegExp[];
}

export interface Difference {
  /** Such as `messages.2.content.0.content`. */
  readonly place: string;
  readonly recorded: Json | undefined;
  readonly sent: Json | undefined;
}

/** A request as far as it decides the answer. */
interface Essence {
  readonly fields: JsonObject;
  readonly messages: readonly Json[];
}

const VARIES = '[varies]';

/** Compares what the model reads. Key order, nulls, cache markers, MCP tokens and `stream` do not count. */
export class Matcher {
  readonly #places: readonly string[][];
  readonly #texts: readonly RegExp[];
  readonly #essences = new WeakMap<object, { place: string; essence: Json | undefined }>();
  readonly #hashes = new WeakMap<object, number>();

  constructor({ places = [], texts = [] }: Varying = {}) {
    this.#places = places.map((place) => place.split('.'));
    this.#texts = texts;
  }

  /** Equal for requests that match, and seldom for others. */
  fingerprint(sent: SentRequest): number {
    const { fields, messages } = this.#essenceOf(sent);
    return hashOf([fields, messages.length, messages[0] ?? null, messages.at(-1) ?? null], this.#hashes);
  }

  /** The first, in the set-up and then in the history. */
  difference(recorded: SentRequest, sent: SentRequest): Difference | undefined {
    const [before, now] = [this.#essenceOf(recorded), this.#essenceOf(sent)];
    const found =
      firstDifference(before.fields, now.fields, []) ??
      firstDifference(before.messages, now.messages, ['messages']);
    return found && { ...found, place: asSpelt(found.path, sent.request).join('.') };
  }

  /** The one of `candidates` that `sent` was most likely meant to be. */
  nearest<Candidate extends SentRequest>(
    candidates: Iterable<Candidate>,
    sent: SentRequest,
  ): Candidate | undefined {
    const now = this.#essenceOf(sent);
    let best: { candidate: Candidate; score: number[] } | undefined;
    for (const candidate of candidates) {
      if (candidate.endpoint !== sent.endpoint) continue;
      const score = likeness(this.#essenceOf(candidate), now);
      const margin = score.map((part, index) => part - (best?.score[index] ?? 0)).find(Boolean) ?? 0;
      if (!best || margin > 0) best = { candidate, score };
    }
    return best?.candidate;
  }

  #essenceOf({ request, headers = {}, endpoint }: SentRequest): Essence {
    const { messages, stream, ...params } = takeMcpTokens(request).params;
    const fields = Object.entries({
      ...params,
      system: params.system || undefined,
      tools: sameJson(params.tools, []) ? undefined : params.tools,
      'anthropic-beta': headers.betas?.toSorted().join(',') || undefined,
      'anthropic-version': headers.version,
      ...(endpoint && { endpoint }),
      ...(!isList(messages) && { messages }),
    }).map(([name, value]) => [
      name,
      this.#reduce(
        value,
        [name],
        (field) =>
          asObject(essenceOfBlock({ [name]: name === 'system' ? contentBlocks(field) : field }))[name],
      ),
    ]);
    return {
      fields: Object.fromEntries(fields) as JsonObject,
      messages: asList(messages).map(
        (message, index) => this.#reduce(message, ['messages', index], essenceOfMessage) ?? null,
      ),
    };
  }

  /** A history and its tools come again in every request, so their essences are kept. */
  #reduce(
    value: Json | undefined,
    path: Path,
    essenceOf: (value: Json) => Json | undefined,
  ): Json | undefined {
    if (value == null) return undefined;
    const place = path.join('.');
    const known = typeof value === 'object' ? this.#essences.get(value) : undefined;
    if (known?.place === place) return known.essence;
    const plain = essenceOf(value);
    const essence = this.#places.length + this.#texts.length > 0 ? this.#masked(plain, path) : plain;
    if (typeof value === 'object') this.#essences.set(value, { place, essence });
    return essence;
  }

  #masked(value: Json | undefined, path: Path): Json | undefined {
    const covers = (place: readonly string[]): boolean =>
      place.length <= path.length && place.every((key, index) => key === '*' || key === String(path[index]));
    if (this.#places.some(covers)) return undefined;
    if (typeof value === 'string')
      return this.#texts.reduce((text, pattern) => text.replace(pattern, VARIES), value);
    if (isList(value)) return value.map((item, index) => this.#masked(item, [...path, index]) ?? null);
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.#masked(item, [...path, key])]),
    );
  }
}

function firstDifference(
  recorded: Json | undefined,
  sent: Json | undefined,
  path: Path,
): (Omit<Difference, 'place'> & { path: Path }) | undefined {
  if (sameJson(recorded, sent)) return undefined;
  const members: [string | number, Json | undefined, Json | undefined][] =
    isList(recorded) && isList(sent)
      ? Array.from({ length: Math.max(recorded.length, sent.length) }, (_, index) => [
          index,
          recorded[index],
          sent[index],
        ])
      : isObject(recorded) && isObject(sent)
        ? Object.keys({ ...sent, ...recorded }).map((key) => [key, recorded[key], sent[key]])
        : [];
  for (const [key, before, now] of members) {
    const found = firstDifference(before, now, [...path, key]);
    if (found) return found;
  }
  return { path, recorded, sent };
}

/** Text is compared as a list of blocks. Where it was sent as a string, its place ends there. */
function asSpelt(path: Path, request: JsonObject): Path {
  let value: Json | undefined = request;
  for (const [depth, key] of path.entries()) {
    if (typeof value === 'string') return path.slice(0, depth);
    value = isList(value) ? value[Number(key)] : asObject(value)[key];
  }
  return path;
}

/** In order of weight: equal messages, a history as long, equal fields, and how alike the first unequal messages are. */
function likeness(recorded: Essence, sent: Essence): number[] {
  const equal = sent.messages.map((message, index) => sameJson(message, recorded.messages[index]));
  const names = Object.keys({ ...recorded.fields, ...sent.fields });
  const [before = '', now = ''] = [recorded, sent].map(({ messages }) =>
    stringifyJson(messages[equal.indexOf(false)] ?? null),
  );
  return [
    equal.filter(Boolean).length,
    -Math.abs(recorded.messages.length - sent.messages.length),
    -names.filter((name) => !sameJson(recorded.fields[name], sent.fields[name])).length,
    commonStart(before, now) + commonEnd(before, now),
  ];
}

function commonStart(left: string, right: string): number {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

function commonEnd(left: string, right: string): number {
  let length = 0;
  while (length < left.length && left.at(-1 - length) === right.at(-1 - length)) length++;
  return length;
}

/** FNV-1a, summed over an object's fields so that their order does not count. It fits a small integer. */
function hashOf(value: Json, known: WeakMap<object, number>): number {
  const mix = (hash: number, next: number): number => Math.imul(hash ^ next, 0x01000193) >> 1;
  if (typeof value !== 'object' || value === null) {
    const text = String(value);
    let hash = 0x011c9dc5;
    for (let index = 0; index < text.length; index++)
      hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
    return hash >> 1;
  }
  let hash = known.get(value);
  hash ??= isList(value)
    ? value.reduce<number>((sum, item) => mix(sum, hashOf(item, known)), 1)
    : Object.entries(value).reduce(
        (sum, [key, item]) =>
          item === undefined ? sum : (sum + mix(hashOf(key, known), hashOf(item, known))) | 0,
        0,
      );
  known.set(value, hash);
  return hash;
}

const SHOWN_BEFORE = 40;
const SHOWN = 160;

/** Three lines: the place, and what each side has there, from a little before the first character that differs. */
export function describeDifference({ place, recorded, sent }: Difference): string {
  const [before = '', now = ''] = [recorded, sent].map((value) =>
    value === undefined ? '(nothing)' : stringifyJson(value),
  );
  const start =
    Math.max(before.length, now.length) > SHOWN ? Math.max(0, commonStart(before, now) - SHOWN_BEFORE) : 0;
  const excerpt = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + SHOWN)}${text.length > start + SHOWN ? '…' : ''}`;
  return `\`${place}\` differs from the recording.\n  recorded: ${excerpt(before)}\n  sent:     ${excerpt(now)}`;
}
