import type { ReactNode } from 'react';

/**
 * Where the frame itself throws. A reload would show the same conversation, so this offers a way past it. The
 * query makes the link load the page anew.
 */
export function PageFailure({ error }: { error: Error }): ReactNode {
  return (
    <main className="grid h-dvh place-content-center gap-2 p-4 text-center">
      <h1 className="text-lg font-semibold">Loopstep could not show this</h1>
      <p role="alert" className="text-danger">
        {error.message}
      </p>
      <p>
        What was saved is untouched.{' '}
        <a href={`/${location.search ? '' : '?anew'}#example=blank`} className="link">
          Go on with a blank conversation
        </a>
        .
      </p>
    </main>
  );
}
