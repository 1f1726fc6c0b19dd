'use client';

import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Guide } from '@/components/lessons/Guide';
import { OpenLesson } from '@/components/lessons/OpenLesson';
import { Note, Sentence } from '@/components/ui/Note';
import type { LessonId } from '@/lib/lessons/catalogue';
import type { Language } from '@/lib/messages/catalogue';
import t from '@/lib/messages/en/lessons';
import { useSpeaking } from '@/lib/store/language';
import { startLesson, useLesson } from '@/lib/store/lesson';
import type { Addressed } from '@/lib/store/lesson/own';
import { useLanguage } from '@/lib/store/lesson/progress';
import { explain } from '@/lib/store/notices';
import { showView } from '@/lib/store/ui';
import { Frame } from './Workbench';

export function BuiltInLesson({
  id,
  sources,
}: {
  id: LessonId;
  sources: Record<Language, string>;
}): ReactNode {
  const language = useLanguage();
  useSpeaking(language);
  return <Playing id={id} source={sources[language]} />;
}

/** A teacher's lesson, with the controls in its language where the catalogue has that. */
export function OwnLesson(): ReactNode {
  const [found, setFound] = useState<Addressed | { failure: unknown }>();
  useSpeaking(useLanguage(found && 'lang' in found ? found.lang : undefined));
  useEffect(() => {
    const listening = new AbortController();
    let arrivals = 0;
    const arrive = async (): Promise<void> => {
      const arrival = ++arrivals;
      const lesson = await import('@/lib/store/lesson/own')
        .then(({ addressedLesson }) => addressedLesson(listening.signal))
        .catch((failure: unknown) => ({ failure }));
      if (arrival === arrivals) setFound(lesson);
    };
    void arrive();
    addEventListener('hashchange', () => void arrive(), { signal: listening.signal });
    return () => listening.abort();
  }, []);
  if (!found) return null;
  return 'failure' in found ? <Refusal reason={explain(found.failure)} /> : <Playing {...found} />;
}

function Playing({ id, source, link }: { id: string; source: string; link?: string }): ReactNode {
  const router = useRouter();
  const open = useLesson((state) => state.open);
  const [failed, setFailed] = useState<{ source: string; reason: string }>();
  // The same lesson in another language opens at the same step, even where that was its last.
  const left = useRef<{ id: string; index: number }>(undefined);
  useEffect(() => showView('loop'), [id]);
  useEffect(() => {
    const leave = startLesson(id, source, {
      index: left.current?.id === id ? left.current.index : undefined,
      onLeave: (conversation) => router.push(`/#${new URLSearchParams({ conversation })}`),
      onFailure: (error) => setFailed({ source, reason: explain(error) }),
    });
    return () => {
      left.current = useLesson.getState().open ?? left.current;
      leave();
    };
  }, [id, source, router]);
  if (failed?.source === source) return <Refusal reason={failed.reason} />;
  return <Frame guide={open && <Guide open={open} link={link} />} />;
}

function Refusal({ reason }: { reason: string }): ReactNode {
  return (
    <main className="mx-auto max-w-xl space-y-3 px-4 py-12">
      <h1 className="text-lg font-semibold">{t.cannotOpen}</h1>
      <Note tone="danger">
        <Sentence>{reason}</Sentence>
      </Note>
      <OpenLesson />
      <Link href="/learn/" prefetch={false} className="link">
        {t.allLessons}
      </Link>
    </main>
  );
}
