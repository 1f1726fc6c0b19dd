import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { lessonPath } from '@/lib/lessons/catalogue';
import { lessonOn } from '@/lib/lessons/links';
import t from '@/lib/messages/en/lesson-links';

/** A link to the lesson on a rule or a reason for stopping, where there is one and it would not cut another short. */
export function LessonLink({ topic }: { topic: string }): ReactNode {
  const isInLesson = usePathname().startsWith('/learn/');
  const id = isInLesson ? undefined : lessonOn(topic);
  return (
    id && (
      <Link href={lessonPath(id)} prefetch={false} className="link">
        {t.lesson({ title: t[`title:${id}`] })}
      </Link>
    )
  );
}
