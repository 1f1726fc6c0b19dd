import type { ReactNode } from 'react';

// Next's `Link` here would be in every page's first load.
const HOME = `${process.env.LOOPSTEP_BASE_PATH}/`;

export default function NotFound(): ReactNode {
  return (
    <main className="grid h-dvh place-content-center gap-2 text-center">
      <h1 className="text-lg font-semibold">Loopstep has no such page</h1>
      <p>
        Go to{' '}
        <a href={HOME} className="link">
          the workbench
        </a>{' '}
        or{' '}
        <a href={`${HOME}learn/`} className="link">
          the lessons
        </a>
        .
      </p>
    </main>
  );
}
