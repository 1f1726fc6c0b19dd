import { branchOf, withBranch, type Conversation } from '@/lib/conversation/conversation';
import { editToolState, latestToolState } from '@/lib/conversation/tool-state';
import { asObject, isList, isObject, sameJson, stringifyJson, type Json } from '@/lib/protocol/json';
import { withTools } from './tool-list';

/**
 * Takes back, from the branch as it is `now`, the one change that led from `before` to `after`. Whatever was done
 * since stays. Where the two cannot be told apart, it throws and takes back nothing.
 */
export type Undo = (before: Conversation, after: Conversation, now: Conversation) => Conversation;

class ChangedSince extends Error {
  override message = 'That was not undone, since it would lose a change that was made after it.';
}

export const undoSetupChange: Undo = (before, after, now) => {
  const [was, became, is] = [branchOf(before), branchOf(after), branchOf(now)];
  const reverted = revert(was.setup, became.setup, is.setup);
  // A tool that was added since may need a beta header that came with the change.
  const { betas } = withTools(is.setup, reverted.tools);
  return withBranch(now, {
    setup: { ...reverted, betas },
    edits: revert(was.edits ?? {}, became.edits ?? {}, is.edits ?? {}),
  });
};

/** The files are put back at the end of the branch, since the steps taken meanwhile ran without them. */
export const undoFileChange: Undo = (before, after, now) => {
  const state = latestToolState(now);
  const reverted = revert(latestToolState(before), latestToolState(after), state);
  const changed = Object.keys({ ...state, ...reverted }).filter((key) => state[key] !== reverted[key]);
  return editToolState(now, Object.fromEntries(changed.map((key) => [key, reverted[key] ?? null])));
};

/** A three-way merge of plain data. */
function revert<Value>(before: Value, after: Value, now: Value): Value {
  if (sameJson(before, after) || sameJson(before, now)) return now;
  if (sameJson(after, now)) return before;
  // A list that loses its last item is often left out.
  const [was, became, is] = [before ?? [], after ?? [], now];
  if (isList(was) && isList(became) && isList(is))
    return revertEntries(byIdentity(was), byIdentity(became), byIdentity(is)).map(
      ([, item]) => item,
    ) as Value;
  if (isObject(before) && isObject(after) && isObject(now))
    return Object.fromEntries(revertEntries(byKey(before), byKey(after), byKey(now))) as Value;
  throw new ChangedSince();
}

type Entries = ReadonlyMap<string, Json | undefined>;

const byKey = (object: object): Entries => new Map(Object.entries(object));

/** A tool has a key, a mock's rule an id and an MCP server a name. Anything else is known by its content. */
function byIdentity(list: readonly Json[]): Entries {
  const entries = new Map(
    list.map((item) => {
      const { key, id, name } = asObject(item);
      return [stringifyJson(key ?? id ?? name ?? item), item];
    }),
  );
  if (entries.size < list.length) throw new ChangedSince();
  return entries;
}

/** What was removed returns behind the entry that it followed, or failing that to its old index. */
function revertEntries(before: Entries, after: Entries, now: Entries): [string, Json][] {
  const order = [...now.keys()];
  [...before.keys()].forEach((name, index, names) => {
    if (!now.has(name))
      order.splice(order.findIndex((other) => other === names[index - 1]) + 1 || index, 0, name);
  });
  return order.flatMap((name) => {
    const value = revert(before.get(name), after.get(name), now.get(name));
    return value === undefined ? [] : [[name, value]];
  });
}
