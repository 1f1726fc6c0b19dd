import type { Metadata } from 'next';

export { OwnLesson as default } from '@/components/shell/LessonPage';

export const metadata: Metadata = { title: 'Lesson · Loopstep' };
