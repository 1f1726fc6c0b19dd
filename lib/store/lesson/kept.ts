import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Lesson } from '@/lib/lessons/file';

type KeptLesson = Pick<Lesson, 'title' | 'summary' | 'lang' | 'source'>;

/** A row of the list of lessons. */
export interface ListedLesson extends Omit<KeptLesson, 'source'> {
  readonly id: string;
  readonly href: string;
  /** Why it cannot be opened. */
  readonly fault?: string;
}

/** By id, the teachers' lessons that this browser has opened from a file or a link. */
export const useKeptLessons = create<{ readonly lessons: Readonly<Record<string, KeptLesson>> }>()(
  persist(() => ({ lessons: {} }), { name: 'loopstep:own-lessons', version: 1 }),
);

/** With `undefined`, forgets it. It starts from what another tab may have written. Throws where storage is full. */
export function keepLesson(id: string, lesson: KeptLesson | undefined): void {
  void useKeptLessons.persist.rehydrate();
  const { [id]: _replaced, ...others } = useKeptLessons.getState().lessons;
  useKeptLessons.setState({ lessons: lesson ? { [id]: lesson, ...others } : others });
}
