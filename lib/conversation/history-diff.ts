import { diffArrays } from 'diff';
import type { Json } from '@/lib/protocol/json';
import { sameMessage } from '@/lib/protocol/loose';
import { identityOf } from './story-history';

/** Indexes into the two histories. With only `before` the message was removed, with only `after` inserted. */
export interface MessageChange {
  readonly before?: number;
  readonly after?: number;
}

/** Aligning takes time in the square of this. Past it, so little is left that the whole counts as replaced. */
const MOST_EDITS = 2000;

/** What became of the messages of `before` in `after`. The new messages at the end of `after` are no change. */
export function changesBetween(before: readonly Json[], after: readonly Json[]): MessageChange[] {
  const parts = diffArrays(before.map(identityOf), after.map(identityOf), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const changes: MessageChange[] = [];
  let [left, right] = [0, 0];
  for (const [position, { added, removed, count }] of parts.entries()) {
    if (added && position === parts.length - 1 && !parts[position - 1]?.removed) break;
    const replaced = added && parts[position - 1]?.removed && parts[position - 1]?.count === count;
    for (let offset = 0; offset < count; offset++) {
      const change = { before: added ? undefined : left++, after: removed ? undefined : right++ };
      if (replaced) changes[changes.length - count + offset] = { ...change, before: left - count + offset };
      else if (added || removed || !sameMessage(before[left - 1] ?? null, after[right - 1] ?? null))
        changes.push(change);
    }
  }
  return changes;
}
