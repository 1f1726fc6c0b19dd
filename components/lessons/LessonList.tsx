'use client';

import { Check, X } from 'lucide-react';
import Link from 'next/link';
import { useEffect, useState, type ReactNode } from 'react';
import { IconButton } from '@/components/ui/Button';
import { Sentence } from '@/components/ui/Note';
import { Notices } from '@/components/ui/Notices';
import { lessonPath } from '@/lib/lessons/catalogue';
import type { Language } from '@/lib/messages/catalogue';
import t from '@/lib/messages/en/lessons';
import { useSpeaking } from '@/lib/store/language';
import { keepLesson, useKeptLessons, type ListedLesson } from '@/lib/store/lesson/kept';
import { useLanguage, useLessonProgress } from '@/lib/store/lesson/progress';
import { connectLocalServer, useLocalServer } from '@/lib/store/local-server';
import { notify, notifyError } from '@/lib/store/notices';
import { LanguageSwitch } from './LanguageSwitch';
import { OpenLesson } from './OpenLesson';
import { writtenIn } from './written-in';

export function LessonList({ ours }: { ours: Record<Language, readonly ListedLesson[]> }): ReactNode {
  const language = useSpeaking(useLanguage());
  const served = useServedLessons();
  const kept = Object.entries(useKeptLessons((state) => state.lessons)).map(([id, lesson]) => ({
    ...lesson,
    id,
    href: `${lessonPath('own')}#kept=${id}`,
  }));
  return (
    <div className="min-h-dvh bg-canvas">
      <header className="flex items-center gap-4 border-b bg-panel px-3 py-1.5">
        <span className="me-auto text-[0.9375rem] font-bold">Loopstep</span>
        <Link href="/" prefetch={false} className="link">
          {t.workbench}
        </Link>
        <LanguageSwitch />
      </header>
      <main className="mx-auto max-w-2xl space-y-4 px-4 py-8 text-[0.9375rem]/6">
        <h1 className="text-2xl font-bold">{t.heading}</h1>
        <p className="text-muted">{t.introduction}</p>
        <Group title={t.served} lessons={served} />
        <Group title={t.kept} lessons={kept} onRemove={forget} />
        <Group title={served.length + kept.length > 0 ? t.ours : undefined} lessons={ours[language]} />
        <OpenLesson />
      </main>
      <div className="fixed inset-x-0 bottom-0 bg-panel">
        <Notices />
      </div>
    </div>
  );
}

function useServedLessons(): readonly ListedLesson[] {
  const [served, setServed] = useState<readonly ListedLesson[]>([]);
  const isConnected = useLocalServer(({ status }) => status === 'connected');
  useEffect(() => {
    if (!isConnected) return void connectLocalServer();
    import('@/lib/store/lesson/own')
      .then(({ servedLessons }) => servedLessons())
      .then(setServed, notifyError);
  }, [isConnected]);
  return served;
}

function forget({ id, title }: ListedLesson): void {
  const lesson = useKeptLessons.getState().lessons[id];
  keepLesson(id, undefined);
  notify(t.forgotten({ title }), { action: { label: t.undo, run: () => keepLesson(id, lesson) } });
}

interface GroupProps {
  readonly title?: string;
  readonly lessons: readonly ListedLesson[];
  readonly onRemove?: (lesson: ListedLesson) => void;
}

function Group({ title, lessons, onRemove }: GroupProps): ReactNode {
  if (lessons.length === 0) return null;
  return (
    <>
      {title && <h2 className="mb-1.5 font-semibold">{title}</h2>}
      <ol className="divide-y overflow-hidden rounded-lg border bg-panel">
        {lessons.map((lesson, index) => (
          <li key={lesson.href} className="flex items-center">
            <Row lesson={lesson} number={index + 1} />
            {onRemove && (
              <IconButton
                icon={X}
                label={t.forget({ title: lesson.title })}
                once
                className="mx-2"
                onClick={() => onRemove(lesson)}
              />
            )}
          </li>
        ))}
      </ol>
    </>
  );
}

function Row({ lesson, number }: { lesson: ListedLesson; number: number }): ReactNode {
  const { id, href, title, summary = '', lang, fault } = lesson;
  const { step = 0, done = false } = useLessonProgress((state) => state.lessons[id]) ?? {};
  return (
    <Link
      href={href}
      prefetch={false}
      className="flex min-w-0 flex-1 items-center gap-3 px-4 py-2.5 hover:bg-hover"
    >
      <span aria-hidden className="w-5 shrink-0 text-end text-muted tabular-nums">
        {number}
      </span>
      <span {...writtenIn(lang)} className="min-w-0 flex-1 wrap-anywhere">
        <span className="block font-semibold">{title}</span>
        <span className={`block text-base ${fault ? 'text-danger' : 'text-muted'}`}>
          <Sentence>{fault ?? summary}</Sentence>
        </span>
      </span>
      {done ? (
        <span className="flex shrink-0 items-center gap-1 text-base text-ok">
          <Check aria-hidden size={15} />
          {t.done}
        </span>
      ) : (
        !fault && <span className="shrink-0 text-base text-accent">{step > 0 ? t.resume : t.begin}</span>
      )}
    </Link>
  );
}
