'use client';

import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import { Frame } from './Workbench';
import type { LessonId } from '@/lib/lessons/catalogue';
import { startLesson, useLesson } from '@/lib/store/lesson';
import { showView } from '@/lib/store/ui';
import { Guide } from '@/components/lessons/Guide';

export function LessonPage({ id }: { id: LessonId }): ReactNode {
  const router = useRouter();
  const open = useLesson((state) => state.open);
  useEffect(() => showView('loop'), [id]);
  useEffect(
    () => startLesson(id, (conversation) => router.push(`/#${new URLSearchParams({ conversation })}`)),
    [id, router],
  );
  return <Frame guide={open && <Guide open={open} />} />;
}
