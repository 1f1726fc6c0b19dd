import { GraduationCap } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';

export function LessonsButton(): ReactNode {
  const router = useRouter();
  return (
    <Button role="link" icon={GraduationCap} title="Lessons" onClick={() => router.push('/learn/')}>
      <span className="max-[87rem]:sr-only">Lessons</span>
    </Button>
  );
}
