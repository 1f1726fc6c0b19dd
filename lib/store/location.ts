import { VIEW_NAMES, type View } from './ui';
import type { Selection, WorkbenchState } from './workbench';

/** The URL's fragment, which is never sent to a server. */
export const readFragment = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function writeFragment(fields: URLSearchParams, how: 'push' | 'replace' = 'replace'): void {
  const fragment = fields.size > 0 ? `#${fields}` : '';
  if (fragment !== location.hash)
    history[`${how}State`](history.state, '', location.pathname + location.search + fragment);
}

/** An example has no id in the URL until it is saved, so its entry in the browser's history keeps the id. */
export const conversationOfEntry = (): string | undefined =>
  (history.state as { conversation?: string } | null)?.conversation;

export function tieEntryTo(conversation: string): void {
  if (conversationOfEntry() !== conversation) history.replaceState({ ...history.state, conversation }, '');
}

export const viewIn = (fields: URLSearchParams): View =>
  VIEW_NAMES.find((name) => name === fields.get('view')) ?? 'loop';

/** Reads a field that is meant to be used once, and removes it from the URL. */
export function takeFromFragment(name: string): string | undefined {
  const fields = readFragment();
  const value = fields.get(name) ?? undefined;
  fields.delete(name);
  writeFragment(fields);
  return value;
}

export function pathOf({ message, block }: Selection): string {
  return block === undefined ? `messages.${message}` : `messages.${message}.content.${block}`;
}

export function selectionAt(path: string): Selection | undefined {
  const [, message, block] = /^messages\.(\d+)(?:\.content\.(\d+))?/.exec(path) ?? [];
  return message === undefined
    ? undefined
    : { message: Number(message), block: block ? Number(block) : undefined };
}

export function fragmentOf(
  { conversation, example, selection }: WorkbenchState,
  view: View,
  isNew: boolean,
): URLSearchParams {
  return new URLSearchParams({
    ...(isNew && example ? { example } : { conversation: conversation.id }),
    ...(view !== 'loop' && { view }),
    ...(conversation.branches.length > 1 && { branch: String(conversation.current) }),
    ...(selection && { at: pathOf(selection) }),
  });
}
