import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { BuiltInLesson } from '@/components/shell/LessonPage';
import { builtIn, inEachLanguage } from '@/lib/lessons/built-in';
import { LESSON_IDS, type LessonId } from '@/lib/lessons/catalogue';

interface Props {
  readonly params: Promise<{ lesson: LessonId }>;
}

export const generateStaticParams = (): { lesson: LessonId }[] => LESSON_IDS.map((lesson) => ({ lesson }));

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `${builtIn((await params).lesson, 'en').title} · Loopstep` };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  const { lesson: id } = await params;
  return <BuiltInLesson id={id} sources={inEachLanguage((language) => builtIn(id, language).source)} />;
}
