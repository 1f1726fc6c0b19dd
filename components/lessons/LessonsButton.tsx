import { GraduationCap } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';

export function LessonsButton(): ReactNode {
  const router = useRouter();
  return (
    <Button role="link" icon={GraduationCap} onClick={() => router.push('/learn/')}>
      <span className="max-lg:sr-only">Lessons</span>
    </Button>
  );
}
