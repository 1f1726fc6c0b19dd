import clsx from 'clsx';
import { Bot, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OutlineLine } from '@/lib/conversation/branch-outline';

interface BranchRailsProps {
  readonly line: OutlineLine;
  readonly isCurrent: boolean;
  readonly isSubAgent: boolean;
  readonly hasFailed: boolean;
}

const LEVEL = 'relative grid h-full w-4.5 shrink-0 place-items-center';
const RAIL =
  'absolute start-1/2 -ms-px border-s-2 border-[color-mix(in_oklab,var(--muted)_50%,var(--panel))]';

/** One row's slice of the tree: the rails that pass it, and its own node. */
export function BranchRails({ line, isCurrent, isSubAgent, hasFailed }: BranchRailsProps): ReactNode {
  const { rails, hasChildren } = line;
  return (
    <span aria-hidden className="flex h-full shrink-0">
      {rails.map((goesOn, level) => (
        <span key={level} className={LEVEL}>
          {goesOn && <span className={clsx(RAIL, 'inset-y-0')} />}
          {level === rails.length - 1 && (
            <span className={clsx(RAIL, 'end-0 top-0 h-[calc(50%+1px)] rounded-es-md border-b-2')} />
          )}
        </span>
      ))}
      <span className={clsx(LEVEL, hasFailed ? 'text-danger' : isCurrent ? 'text-accent' : 'text-muted')}>
        {hasChildren && <span className={clsx(RAIL, 'top-[calc(50%+8px)] bottom-0')} />}
        {hasFailed ? (
          <CircleX size={15} />
        ) : isSubAgent ? (
          <Bot size={15} />
        ) : (
          <span className={clsx('size-3 rounded-full border-2 border-current', isCurrent && 'bg-current')} />
        )}
      </span>
    </span>
  );
}
