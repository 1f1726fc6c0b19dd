'use client';

import { Check } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Sentence } from '@/components/ui/Note';
import { LESSON_IDS, lessonPath, LESSONS } from '@/lib/lessons/catalogue';
import { WORDING } from '@/lib/lessons/wording';
import { useLanguage, useLessonProgress } from '@/lib/store/lesson/progress';
import { LanguageSwitch } from './LanguageSwitch';

export function LessonList(): ReactNode {
  const language = useLanguage();
  const progress = useLessonProgress((state) => state.lessons);
  return (
    <div lang={language} className="min-h-dvh bg-canvas">
      <header className="flex items-center gap-4 border-b bg-panel px-3 py-1.5">
        <span className="me-auto text-[0.9375rem] font-bold">Loopstep</span>
        <Link href="/" prefetch={false} className="link">
          {WORDING.workbench[language]}
        </Link>
        <LanguageSwitch />
      </header>
      <main className="mx-auto max-w-2xl space-y-4 px-4 py-8 text-[0.9375rem]/6">
        <h1 className="text-2xl font-bold">{WORDING.heading[language]}</h1>
        <p className="text-muted">{WORDING.introduction[language]}</p>
        <ol className="divide-y overflow-hidden rounded-lg border bg-panel">
          {LESSON_IDS.map((id, index) => {
            const { step = 0, done = false } = progress[id] ?? {};
            return (
              <li key={id}>
                <Link
                  href={lessonPath(id)}
                  prefetch={false}
                  className="flex items-center gap-3 px-4 py-2.5 hover:bg-hover"
                >
                  <span aria-hidden className="w-5 shrink-0 text-end text-muted tabular-nums">
                    {index + 1}
                  </span>
                  <span className="min-w-0 flex-1">
                    <span className="block font-semibold">{LESSONS[id].title[language]}</span>
                    <span className="block text-base text-muted">
                      <Sentence>{LESSONS[id].summary[language]}</Sentence>
                    </span>
                  </span>
                  {done ? (
                    <span className="flex shrink-0 items-center gap-1 text-base text-ok">
                      <Check aria-hidden size={15} />
                      {WORDING.done[language]}
                    </span>
                  ) : (
                    <span className="shrink-0 text-base text-accent">
                      {WORDING[step > 0 ? 'resume' : 'begin'][language]}
                    </span>
                  )}
                </Link>
              </li>
            );
          })}
        </ol>
      </main>
    </div>
  );
}
