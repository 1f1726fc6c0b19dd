import type { ReactNode } from 'react';

/** On a large screen the whole page grows, to be read from the back of a room. */
const FOR_A_PROJECTOR = 'html { font-size: clamp(100%, 1.1vw, 120%) }';

export default function Layout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <style>{FOR_A_PROJECTOR}</style>
      {children}
    </>
  );
}
