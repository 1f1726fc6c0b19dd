import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Diff } from '@/components/ui/Diff';
import { LongList } from '@/components/ui/LongList';
import { select } from '@/lib/store/workbench';
import type { Entry } from '@/lib/tools/sandbox/entries';
import type { FileChange, StepChange } from '@/lib/tools/sandbox/latest-change';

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
  const heading = (
    <>
      {change.path}
      <span className="shrink-0 font-sans">
        <ChangeLabel {...change} />
      </span>
    </>
  );
  return <Diff heading={heading} before={textOf(change.before)} after={textOf(change.after)} />;
}

const textOf = (entry: Entry | undefined): string => (entry?.type === 'text' ? entry.text : '');
