import clsx from 'clsx';
import { diffWordsWithSpace, type Change } from 'diff';
import { useMemo, type ReactNode } from 'react';
import { LongText } from './LongText';

/** Texts that differ by more than this are shown whole, as removed and added. */
const MOST_EDITS = 200;
const LONGEST_COMPARED = 50_000;
const UNCHANGED_SHOWN = 120;

interface TextDiffProps {
  /** Undefined where that side has nothing here. */
  readonly left: string | undefined;
  readonly right: string | undefined;
}

/** Two texts side by side, with the words that differ marked. */
export function TextDiff({ left, right }: TextDiffProps): ReactNode {
  const parts = useMemo(
    () =>
      left !== undefined && right !== undefined && left.length + right.length <= LONGEST_COMPARED
        ? diffWordsWithSpace(left, right, { maxEditLength: MOST_EDITS })
        : undefined,
    [left, right],
  );
  return (
    <div className="grid grid-cols-2 gap-2">
      <Side text={left} parts={parts?.filter(({ added }) => !added)} Mark="del" />
      <Side text={right} parts={parts?.filter(({ removed }) => !removed)} Mark="ins" />
    </div>
  );
}

interface SideProps {
  readonly text: string | undefined;
  readonly parts: readonly Change[] | undefined;
  readonly Mark: 'del' | 'ins';
}

function Side({ text, parts, Mark }: SideProps): ReactNode {
  if (text === undefined) return <div className="rounded-md border border-dashed" />;
  return (
    <p className="rounded-md border bg-panel px-2 py-1.5 font-mono text-xs wrap-anywhere whitespace-pre-wrap">
      {parts?.map(({ value, added, removed }, index) =>
        added || removed ? (
          <Mark key={index} className={clsx('rounded-xs no-underline', added ? 'bg-ok/20' : 'bg-danger/15')}>
            <LongText text={value} />
          </Mark>
        ) : (
          abridged(value)
        ),
      ) ?? <LongText text={text} limit={400} />}
    </p>
  );
}

function abridged(text: string): string {
  if (text.length <= 3 * UNCHANGED_SHOWN) return text;
  return `${text.slice(0, UNCHANGED_SHOWN)} […] ${text.slice(-UNCHANGED_SHOWN)}`;
}
