import type { Metadata } from 'next';

export { LessonList as default } from '@/components/lessons/LessonList';

export const metadata: Metadata = { title: 'Lessons · Loopstep' };
