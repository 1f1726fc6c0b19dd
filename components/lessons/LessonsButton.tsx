import { GraduationCap } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import t from '@/lib/messages/en/lesson-links';
import { useLessonRequests } from './use-lesson-requests';

export function LessonsButton(): ReactNode {
  const router = useRouter();
  useLessonRequests();
  return (
    <Button role="link" icon={GraduationCap} title={t.lessons} onClick={() => router.push('/learn/')}>
      <span className="max-[87rem]:sr-only">{t.lessons}</span>
    </Button>
  );
}
