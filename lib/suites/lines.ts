import { EVENT_ID, getScalarValue, parseEvents, type Event } from 'js-yaml';
import type { Path } from '@/lib/contract/path';
import { MAX_DEPTH } from '@/lib/formats/limits';

/** The line of a key or an item in YAML or JSON, or else of the nearest thing that holds it. From 1. */
export function lineOf(text: string, path: Path): number {
  const events = parseEvents(text, { maxDepth: MAX_DEPTH });

  /** The index of the event that follows this value. */
  const after = (index: number): number => {
    let depth = 0;
    do {
      const type = events[index++]?.type ?? EVENT_ID.POP;
      if (type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE) depth++;
      else if (type === EVENT_ID.POP) depth--;
    } while (depth > 0);
    return index;
  };

  /** The events of a member's key, where it has one, and of its value. */
  const memberOf = (container: number, step: Path[number]): [key: number, value: number] | undefined => {
    const type = events[container]?.type;
    if (type !== EVENT_ID.MAPPING && type !== EVENT_ID.SEQUENCE) return undefined;
    for (let key = container + 1, position = 0; events[key]?.type !== EVENT_ID.POP; position++) {
      const event = events[key];
      const value = type === EVENT_ID.MAPPING ? after(key) : key;
      const name = value > key && event?.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : position;
      if (name === step) return [key, value];
      key = after(value);
    }
    return undefined;
  };

  let container = 1;
  let offset = startOf(events[container]);
  for (const step of path) {
    const member = memberOf(container, step);
    if (!member) break;
    offset = Math.max(offset, startOf(events[member[0]]));
    container = member[1];
  }
  return text.slice(0, offset).split('\n').length;
}

function startOf(event: Event | undefined): number {
  if (event?.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event?.type === EVENT_ID.ALIAS) return event.anchorStart;
  return event && 'start' in event ? event.start : 0;
}
