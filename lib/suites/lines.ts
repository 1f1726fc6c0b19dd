// Where each part of a YAML or JSON text lies. The parser gives only where values start, and the rest follows here.
import { COLLECTION_STYLE, EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } from 'js-yaml';
import type { MappingEvent, ScalarEvent, SequenceEvent } from 'js-yaml';
import type { Path } from '@/lib/contract/path';
import { MAX_DEPTH } from '@/lib/formats/limits';

export interface Collection {
  readonly isList: boolean;
  /** Written in brackets. */
  readonly flow: boolean;
  readonly entries: readonly Entry[];
}

/** A key with its value, or an item of a list with its dash. */
export interface Entry {
  readonly key: string | number;
  readonly value: Written;
  readonly start: number;
  /** After its last character, and so before any comment. */
  readonly end: number;
}

/** A scalar is its text, and an alias is nothing. */
export type Written = Collection | string | undefined;

const BETWEEN_TOKENS = /(?:[\s,]|#.*)*/y;

/** Of the first document. Throws where the text is not YAML. */
export function outlineOfYaml(text: string): Written {
  const events = parseEvents(text, { maxDepth: MAX_DEPTH });
  let next = 1;
  /** The end of all that has been read. */
  let at = 0;

  function nextToken(): number {
    BETWEEN_TOKENS.lastIndex = at;
    BETWEEN_TOKENS.test(text);
    return BETWEEN_TOKENS.lastIndex;
  }

  function pass(mark: string): void {
    const offset = nextToken();
    if (text[offset] === mark) at = offset + 1;
  }

  function scalar(event: ScalarEvent): string {
    const { style, valueEnd } = event;
    const isQuoted = style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED;
    at = Math.max(at, valueEnd + Number(isQuoted));
    while (text[at - 1] === '\n' || text[at - 1] === '\r') at--;
    return getScalarValue(text, event);
  }

  function collection({ type, style, start }: MappingEvent | SequenceEvent): Collection {
    const [isList, flow] = [type === EVENT_ID.SEQUENCE, style === COLLECTION_STYLE.FLOW];
    // A lone pair in a list needs no braces.
    const hasBrackets = flow && text[start] === (isList ? '[' : '{');
    at = start + Number(hasBrackets);
    const entries: Entry[] = [];
    while (events[next]?.type !== EVENT_ID.POP) {
      const start = nextToken();
      if (isList && !flow) pass('-');
      const key = isList ? entries.length : written();
      if (!isList) pass(':');
      entries.push({ key: typeof key === 'object' ? '' : (key ?? ''), value: written(), start, end: at });
    }
    next++;
    if (hasBrackets) pass(isList ? ']' : '}');
    return { isList, flow, entries };
  }

  function written(): Written {
    const event = events[next++];
    if (!event || !('anchorEnd' in event)) return undefined;
    at = Math.max(at, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return undefined;
    at = Math.max(at, event.tagEnd);
    return event.type === EVENT_ID.SCALAR ? scalar(event) : collection(event);
  }

  return written();
}

export const entriesIn = (written: Written): readonly Entry[] =>
  typeof written === 'object' ? written.entries : [];

/** The line of a key or an item, or else of the nearest thing that holds it. From 1. */
export function lineOf(text: string, path: Path): number {
  let entries = entriesIn(outlineOfYaml(text));
  let offset = entries[0]?.start ?? 0;
  for (const step of path) {
    const entry = entries.find(({ key }) => key === step);
    if (!entry) break;
    [offset, entries] = [entry.start, entriesIn(entry.value)];
  }
  return text.slice(0, offset).split('\n').length;
}
