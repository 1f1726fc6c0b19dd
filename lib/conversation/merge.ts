import { sameJson } from '@/lib/protocol/json';
import type { Conversation } from './conversation';
import type { Tree } from './tree';

/** Whether `tree` holds every row of `earlier`, each in its place. */
export function hasGrownFrom(tree: Tree, earlier: Tree): boolean {
  const tables = Object.keys(earlier) as (keyof Tree)[];
  return (
    tree === earlier ||
    tables.every((table) => earlier[table].every((row, n) => sameJson(row, tree[table][n])))
  );
}

/**
 * Joins two lots of changes to one conversation. Undefined where they collide: both changed one field of it,
 * of a branch or of a note, or both added to the tree.
 */
export function merge(
  base: Conversation,
  ours: Conversation,
  theirs: Conversation,
): Conversation | undefined {
  let collided = false;
  const either = <Value>(was: Value, our: Value, their: Value): Value => {
    if (sameJson(our, was)) return their;
    collided ||= !sameJson(their, was) && !sameJson(their, our);
    return our;
  };
  const byField = <Row extends object>(was: Row, our: Row, their: Row): Row => {
    const fields = Object.keys({ ...our, ...their }) as (keyof Row)[];
    return Object.fromEntries(fields.map((key) => [key, either(was[key], our[key], their[key])])) as Row;
  };
  const rowOf = <Row extends object>(pick: (version: Conversation) => Row | undefined): Row[] => {
    const [was, our, their] = [base, ours, theirs].map(pick);
    const row = was && our && their ? byField(was, our, their) : either(was, our, their);
    return row ? [row] : [];
  };
  const count = Math.max(ours.branches.length, theirs.branches.length);
  const branches = Array.from({ length: count }, (_, id) => rowOf((version) => version.branches[id])).flat();
  const notes = Object.keys({ ...theirs.notes, ...ours.notes }).flatMap((id) =>
    rowOf((version) => version.notes?.[id]).map((note) => [id, note] as const),
  );
  const joined = { branches, notes: notes.length > 0 ? Object.fromEntries(notes) : undefined };
  const merged = byField({ ...base, ...joined }, { ...ours, ...joined }, { ...theirs, ...joined });
  // A response is appended to the current branch, so that must stay the one which asked for it.
  const asker = sameJson(merged.inFlight, ours.inFlight) ? ours : theirs;
  return collided || (merged.inFlight && merged.current !== asker.current) ? undefined : merged;
}
