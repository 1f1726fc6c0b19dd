import t from '@/lib/messages/en/findings';
import { withFields, type Json } from '@/lib/protocol/json';
import type { CheckedRequest } from './request';

/** A part of a request that a repair changed. */
export interface Difference {
  /** Where it lies in the request as it was. */
  readonly label: string;
  readonly before: readonly Json[];
  readonly after: readonly Json[];
}

/** A repair keeps the identity of all that it leaves alone, so a long history needs no search. */
export function differences(before: CheckedRequest, after: CheckedRequest): Difference[] {
  const lists = { tools: undefined, messages: undefined };
  const [old, now] = [withFields(before.params, lists), withFields(after.params, lists)];
  const keys = Object.keys({ ...old, ...now }).filter((key) => old[key] !== now[key]);
  const present = (value: Json | undefined): Json[] => (value === undefined ? [] : [value]);
  return [
    ...keys.map((label) => ({ label, before: present(old[label]), after: present(now[label]) })),
    ...changedRuns('tools', before.tools, after.tools),
    ...changedRuns('messages', before.pairing.messages, after.pairing.messages),
  ];
}

function changedRuns(name: string, before: readonly Json[], after: readonly Json[]): Difference[] {
  const positions = new Map(after.map((item, index) => [item, index]));
  const runs: Difference[] = [];
  let [from, afterFrom] = [0, 0];
  for (let index = 0; index <= before.length; index++) {
    const item = before[index];
    const match =
      item === undefined ? after.length : after[afterFrom] === item ? afterFrom : positions.get(item);
    if (match === undefined || match < afterFrom) continue;
    if (index > from || match > afterFrom) {
      const first = `${name}.${from}`;
      const label = index - from > 1 ? t.range({ first, last: index - 1 }) : first;
      runs.push({ label, before: before.slice(from, index), after: after.slice(afterFrom, match) });
    }
    [from, afterFrom] = [index + 1, match + 1];
  }
  return runs;
}
