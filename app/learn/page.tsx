import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { LessonList } from '@/components/lessons/LessonList';
import { builtIn, inEachLanguage } from '@/lib/lessons/built-in';
import { LESSON_IDS, lessonPath } from '@/lib/lessons/catalogue';

export const metadata: Metadata = { title: 'Lessons · Loopstep' };

export default function Page(): ReactNode {
  const ours = inEachLanguage((language) =>
    LESSON_IDS.map((id) => {
      const { title, summary, lang } = builtIn(id, language);
      return { id, href: lessonPath(id), title, summary, lang };
    }),
  );
  return <LessonList ours={ours} />;
}
