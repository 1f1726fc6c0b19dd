import { createContext, use } from 'react';

/** What the search is looking for, inside the selected row. */
export const Sought = createContext<RegExp | undefined>(undefined);

const AROUND = 200;

/** The passage around the first match, where that lies beyond the part of a text that is shown. */
export function useHiddenMatch(text: string, shownLength: number): string | undefined {
  const match = use(Sought)?.exec(text);
  const end = match ? match.index + match[0].length : 0;
  if (!match || end <= shownLength) return undefined;
  return `…${text.slice(Math.max(match.index - AROUND, 0), end + AROUND)}`;
}
