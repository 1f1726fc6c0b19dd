import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { LessonId } from '@/lib/lessons/catalogue';
import { preferredLanguage, type Language } from '@/lib/lessons/text';

interface Progress {
  /** The step at which the lesson opens next time. */
  readonly step: number;
  readonly done?: boolean;
}

interface LessonProgress {
  /** Absent until the learner uses the switch. */
  readonly language?: Language;
  readonly lessons: Readonly<Partial<Record<LessonId, Progress>>>;
}

export const useLessonProgress = create<LessonProgress>()(
  persist(() => ({ lessons: {} }), { name: 'loopstep:lessons' }),
);

/** All of it is written at once, so it starts from what another tab may have written since this one looked. */
function update(change: (latest: LessonProgress) => Partial<LessonProgress>): void {
  void useLessonProgress.persist.rehydrate();
  useLessonProgress.setState(change);
}

export function recordProgress(id: LessonId, progress: Progress): void {
  update(({ lessons }) => ({ lessons: { ...lessons, [id]: { ...lessons[id], ...progress } } }));
}

export const chooseLanguage = (language: Language): void => update(() => ({ language }));

function onLanguageChange(listener: () => void): () => void {
  addEventListener('languagechange', listener);
  return () => removeEventListener('languagechange', listener);
}

export function useLanguage(): Language {
  const browsers = useSyncExternalStore<Language>(
    onLanguageChange,
    () => preferredLanguage(navigator.languages),
    () => 'en',
  );
  return useLessonProgress((state) => state.language) ?? browsers;
}
