import clsx from 'clsx';
import { structuredPatch } from 'diff';
import { useMemo, type ReactNode } from 'react';
import { LongList } from './LongList';
import { LongText } from './LongText';
import t from '@/lib/messages/en/shell';

/** The search for the shortest diff is quadratic in its length. Past this, the whole text shows as replaced. */
const LONGEST_DIFF = 500;

const LINE_STYLES: Readonly<Record<string, string>> = {
  '+': 'bg-added',
  '-': 'bg-danger/10',
  '@': 'text-muted',
  '\\': 'text-muted',
};

interface DiffProps {
  readonly heading: ReactNode;
  readonly before: string;
  readonly after: string;
}

export function Diff({ heading, before, after }: DiffProps): ReactNode {
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  return (
    <div className="shrink-0 overflow-hidden rounded-md border font-mono text-sm wrap-anywhere whitespace-pre-wrap">
      <p className="flex items-baseline justify-between gap-2 bg-canvas px-2 py-0.5">{heading}</p>
      <LongList items={lines}>
        {(line, index) => (
          <div key={index} className={clsx('px-2', LINE_STYLES[line.charAt(0)])}>
            <LongText text={line} />
          </div>
        )}
      </LongList>
    </div>
  );
}

function diffLines(before: string, after: string): string[] {
  const options = { context: 2, maxEditLength: LONGEST_DIFF };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (patch) return patch.hunks.flatMap(({ newStart, lines }) => [t.atLine({ line: newStart }), ...lines]);
  const all = (sign: string, text: string): string[] =>
    text ? text.split('\n').map((line) => sign + line) : [];
  return [...all('-', before), ...all('+', after)];
}
