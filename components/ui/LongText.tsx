import { useState, type ReactNode } from 'react';
import { useHiddenMatch } from './sought';
import t from '@/lib/messages/en/shell';

const GROWTH = 8;
/** What one click may add: more text than this takes a noticeable time to lay out. */
const LARGEST_STEP = 100_000;
const CHARACTERS_PER_LINE = 70;

interface LongTextProps {
  readonly text: string;
  /** About how many characters to show at first. A line counts as a full one. */
  readonly limit?: number;
  readonly children?: (shown: string) => ReactNode;
}

/** Shows the start of a text, and more of it on request, so that its size never stalls the page. */
export function LongText({ text, limit = 900, children = (shown) => shown }: LongTextProps): ReactNode {
  const [budget, setBudget] = useState(limit);
  const shown = startOf(text, budget);
  const found = useHiddenMatch(text, shown.length);
  return (
    <>
      {children(shown)}
      {shown.length < text.length && (
        <button
          type="button"
          className="link ms-1 font-sans text-xs"
          onClick={() => setBudget(Math.min(budget * GROWTH, budget + LARGEST_STEP))}
        >
          {t.moreCharacters({ count: text.length - shown.length })}
        </button>
      )}
      {found && <span className="mt-1 block border-s-2 ps-2 wrap-anywhere whitespace-pre-wrap">{found}</span>}
    </>
  );
}

function startOf(text: string, budget: number): string {
  const lines = text.slice(0, budget).split('\n', Math.ceil(budget / CHARACTERS_PER_LINE));
  const start = lines.join('\n').replace(/[\uD800-\uDBFF]$/, '');
  return text.length - start.length < CHARACTERS_PER_LINE ? text : start;
}
