import { usePathname, useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { lessonPath } from '@/lib/lessons/catalogue';
import { useLessonRequest } from '@/lib/store/lesson/request';
import { writeFragment } from '@/lib/store/location';

/** Goes to a lesson that has been dropped, pasted or opened. */
export function useLessonRequests(): void {
  const router = useRouter();
  const isThere = usePathname() === lessonPath('own');
  useEffect(
    () =>
      useLessonRequest.subscribe(({ fields = new URLSearchParams() }) => {
        if (!isThere) return router.push(`${lessonPath('own')}#${fields}`);
        writeFragment(fields, 'push');
        dispatchEvent(new HashChangeEvent('hashchange'));
      }),
    [router, isThere],
  );
}
