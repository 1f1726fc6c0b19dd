import type { ReactNode } from 'react';
import Markdown from '@/components/blocks/Markdown';

/** It runs the way that its lesson does, even in a paragraph that starts with one of the API's words. */
export function Prose({ text }: { text: string }): ReactNode {
  return (
    text && (
      <div className="[&_[dir]]:[direction:inherit] [&_code]:text-[0.9em]!">
        <Markdown text={text} />
      </div>
    )
  );
}
