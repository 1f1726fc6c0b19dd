import type { Conversation } from '@/lib/conversation/conversation';
import { isProgramsBranch } from '@/lib/conversation/senders';
import { messageAt, pathTo, rowAt } from '@/lib/conversation/tree';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { readingsOf } from './escapes';
import { emails, literal } from './finders';
import type { Term } from './terms';

/** Of a card, an account or a telephone, however it is grouped. Not a date, nor part of an id or a decimal. */
const LONG_NUMBER = /(?<![\w.-])(?!\d{4}-\d\d-\d\d)\d(?:[ -]?\d){8,}(?!\w|\.\d)/g;

const textOf = (message: Json | undefined): string => readingsOf(stringifyJson(message)).at(-1)?.text ?? '';

/**
 * The long numbers and email addresses that the user's edits took out of the message that first held them. They may
 * live on in a reply, a call, a raw stream, a file or a note, which an edit leaves as they are.
 */
export function editedOut({ tree, branches, current }: Conversation): Term[] {
  const values = new Set<string>();
  const visited = new Set<number>();
  const now = pathTo(tree, rowAt(branches, current).head);
  for (
    let id: number | undefined = current;
    id !== undefined && !visited.has(id);
    id = branches[id]?.parent
  ) {
    visited.add(id);
    const branch = rowAt(branches, id);
    if (branch.parent === undefined || isProgramsBranch(branch, id)) continue;
    const [before, after] = [pathTo(tree, rowAt(branches, branch.parent).head), pathTo(tree, branch.head)];
    const index = before.findIndex((node, at) => node !== after[at]);
    const [was, is] = [before[index], after[index]];
    // A turn that the model gave anew is no edit.
    if (was === undefined || is === undefined || isNewResponse(was, is)) continue;
    const text = textOf(messageAt(tree, was));
    const held = [...(text.match(LONG_NUMBER) ?? []), ...emails(text).map(({ value }) => value)];
    const kept = held.length > 0 ? textOf(now.slice(0, index + 1).map((node) => messageAt(tree, node))) : '';
    for (const value of held)
      if (!kept.includes(value) && literal(value)(kept).length === 0) values.add(value);
  }
  return Array.from(values, (text) => ({ kind: 'text', text }));

  function isNewResponse(was: number, is: number): boolean {
    const { exchange } = rowAt(tree.nodes, is);
    return exchange !== undefined && exchange !== rowAt(tree.nodes, was).exchange;
  }
}
