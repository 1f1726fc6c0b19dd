import clsx from 'clsx';
import { structuredPatch } from 'diff';
import { useMemo, type ReactNode } from 'react';
import { LongList } from '@/components/ui/LongList';
import { LongText } from '@/components/ui/LongText';
import { select } from '@/lib/store/workbench';
import type { Entry } from '@/lib/tools/sandbox/entries';
import type { FileChange, StepChange } from '@/lib/tools/sandbox/latest-change';

/** The search for the shortest diff is quadratic in its length. Past this, the whole text shows as replaced. */
const LONGEST_DIFF = 500;

const LINE_STYLES: Readonly<Record<string, string>> = {
  '+': 'bg-added',
  '-': 'bg-danger/10',
  '@': 'text-muted',
  '\\': 'text-muted',
};

export function StepDiff({ change: { message, files } }: { change: StepChange }): ReactNode {
  return (
    <section aria-label="Latest change" className="space-y-2 border-t pt-2">
      <h2 className="text-xs font-medium text-muted">
        Latest change, by the results in{' '}
        <button type="button" className="link" onClick={() => select({ message })}>
          messages.{message}
        </button>
      </h2>
      <LongList items={files} limit={10}>
        {(file) => <FileDiff key={`${message} ${file.path}`} {...file} />}
      </LongList>
    </section>
  );
}

export function ChangeLabel({ before, after }: FileChange): ReactNode {
  if (!after) return <span className="text-xs text-danger">deleted</span>;
  return (
    <span className={clsx('text-xs', before ? 'text-warn' : 'text-ok')}>{before ? 'changed' : 'new'}</span>
  );
}

function FileDiff(change: FileChange): ReactNode {
  const [before, after] = [textOf(change.before), textOf(change.after)];
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  return (
    <div className="overflow-hidden rounded-md border font-mono text-sm wrap-anywhere whitespace-pre-wrap">
      <p className="flex items-baseline justify-between gap-2 bg-canvas px-2 py-0.5">
        {change.path}
        <span className="shrink-0 font-sans">
          <ChangeLabel {...change} />
        </span>
      </p>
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

const textOf = (entry: Entry | undefined): string => (entry?.type === 'text' ? entry.text : '');

function diffLines(before: string, after: string): string[] {
  const options = { context: 2, maxEditLength: LONGEST_DIFF };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (patch) return patch.hunks.flatMap(({ newStart, lines }) => [`@ line ${newStart}`, ...lines]);
  const all = (sign: string, text: string): string[] =>
    text ? text.split('\n').map((line) => sign + line) : [];
  return [...all('-', before), ...all('+', after)];
}
