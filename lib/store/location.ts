import type { Selection, WorkbenchState } from './workbench';

/** The URL's fragment, which is never sent to a server. */
export const readFragment = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export function writeFragment(fields: URLSearchParams, how: 'push' | 'replace' = 'replace'): void {
  const fragment = fields.size > 0 ? `#${fields}` : '';
  if (fragment !== location.hash)
    history[`${how}State`](history.state, '', location.pathname + location.search + fragment);
}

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
  isNew: boolean,
): URLSearchParams {
  return new URLSearchParams({
    ...(isNew && example ? { example } : { conversation: conversation.id }),
    ...(conversation.current > 0 && { branch: String(conversation.current) }),
    ...(selection && { at: pathOf(selection) }),
  });
}
