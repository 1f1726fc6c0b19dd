import Link from 'next/link';
import type { ReactNode } from 'react';

export default function NotFound(): ReactNode {
  return (
    <main className="grid h-dvh place-content-center gap-2 text-center">
      <h1 className="text-lg font-semibold">Loopstep has no such page</h1>
      <p>
        Go to{' '}
        <Link href="/" prefetch={false} className="link">
          the workbench
        </Link>{' '}
        or{' '}
        <Link href="/learn/" prefetch={false} className="link">
          the lessons
        </Link>
        .
      </p>
    </main>
  );
}
