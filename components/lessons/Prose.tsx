import type { ReactNode } from 'react';
import Markdown from '@/components/blocks/Markdown';
import type { Text } from '@/lib/lessons/text';
import { useLanguage } from '@/lib/store/lesson/progress';

export function Prose({ text }: { text: Text }): ReactNode {
  return (
    <div className="[&_code]:text-[0.9em]!">
      <Markdown text={text[useLanguage()]} />
    </div>
  );
}
