import clsx from 'clsx';
import type { ReactNode } from 'react';

const TONES = {
  plain: { box: 'bg-canvas', title: '' },
  warn: { box: 'bg-warn/8', title: 'text-warn' },
  danger: { box: 'bg-danger/8', title: 'text-danger' },
};

interface NoteProps {
  readonly title?: ReactNode;
  readonly tone?: keyof typeof TONES;
  readonly className?: string;
  readonly children?: ReactNode;
}

export function Note({ title, tone = 'plain', className, children }: NoteProps): ReactNode {
  return (
    <div
      className={clsx('space-y-1 rounded-lg px-3 py-2.5 text-sm wrap-anywhere', TONES[tone].box, className)}
    >
      {title && <p className={clsx('font-semibold', TONES[tone].title)}>{title}</p>}
      {children}
    </div>
  );
}

/** A pane with nothing in it yet: say what to do next. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="mx-auto max-w-xs space-y-3 px-4 py-8 text-center text-sm text-muted">{children}</div>
  );
}

/** Loopstep's own sentences, in which `backticks` mark the API's words. */
export function Sentence({ children }: { children: string }): ReactNode {
  return children.split('`').map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="font-mono text-[0.94em]">
        {part}
      </code>
    ),
  );
}
