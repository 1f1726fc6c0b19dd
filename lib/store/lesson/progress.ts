import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { LANGUAGES, type Language } from '@/lib/messages/catalogue';

interface Progress {
  /** The step at which the lesson opens next time. */
  readonly step: number;
  readonly done?: boolean;
}

interface LessonProgress {
  /** Absent until the learner uses the switch. */
  readonly language?: Language;
  /** By the id of one of ours, or of a teacher's. */
  readonly lessons: Readonly<Record<string, Progress>>;
}

export const useLessonProgress = create<LessonProgress>()(
  persist(() => ({ lessons: {} }), { name: 'loopstep:lessons' }),
);

/** All of it is written at once, so it starts from what another tab may have written since this one looked. */
function update(change: (latest: LessonProgress) => Partial<LessonProgress>): void {
  void useLessonProgress.persist.rehydrate();
  useLessonProgress.setState(change);
}

export function recordProgress(id: string, progress: Progress): void {
  update(({ lessons }) => ({ lessons: { ...lessons, [id]: { ...lessons[id], ...progress } } }));
}

// Each tab keeps its own language, or a switch in another would restart this one's lesson at its next step.
const chosenEarlier = useLessonProgress.getState().language;
const useChosenHere = create<{ readonly language?: Language }>(() => ({}));

export function chooseLanguage(language: Language): void {
  useChosenHere.setState({ language });
  update(() => ({ language }));
}

function onLanguageChange(listener: () => void): () => void {
  addEventListener('languagechange', listener);
  return () => removeEventListener('languagechange', listener);
}

/** The first of these languages that the catalogue has. Any Chinese gets the Chinese that there is. */
export function languageAmong(tags: readonly string[]): Language | undefined {
  const primary = (tag: string): string | undefined => tag.toLowerCase().split('-')[0];
  const known = Object.keys(LANGUAGES) as Language[];
  return tags.flatMap((tag) => known.filter((language) => primary(language) === primary(tag)))[0];
}

/** The learner's language, unless the lesson is written in another that the catalogue has. */
export function useLanguage(ofLesson = ''): Language {
  const atFirst = useSyncExternalStore<Language>(
    onLanguageChange,
    () => chosenEarlier ?? languageAmong(navigator.languages) ?? 'en',
    () => 'en',
  );
  const chosen = useChosenHere((state) => state.language);
  return languageAmong([ofLesson]) ?? chosen ?? atFirst;
}
