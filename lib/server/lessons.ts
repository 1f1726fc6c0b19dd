import { LESSONS_PATH, type LessonOnDisk } from '@/lib/local-api/lessons';
import type { Service } from './server';

/** A request names no path. The page parses what it gets, and says what is wrong with a faulty lesson. */
export const lessonService = (readLessons: () => Promise<LessonOnDisk[]>): Service => ({
  mount(app) {
    app.get(LESSONS_PATH, async (context) => context.json(await readLessons()));
  },
});
