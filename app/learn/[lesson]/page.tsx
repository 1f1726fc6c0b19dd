import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { LessonPage } from '@/components/shell/LessonPage';
import { LESSON_IDS, LESSONS, type LessonId } from '@/lib/lessons/catalogue';

interface Props {
  readonly params: Promise<{ lesson: LessonId }>;
}

export const generateStaticParams = (): { lesson: LessonId }[] => LESSON_IDS.map((lesson) => ({ lesson }));

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `${LESSONS[(await params).lesson].title.en} · Loopstep` };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <LessonPage id={(await params).lesson} />;
}
