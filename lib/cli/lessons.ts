// Finds and reads the lessons that the command line names.
import { Unreadable } from '@/lib/formats/limits';
import { isLesson, MARKDOWN_NAME } from '@/lib/lessons/detect';
import { readLesson, textOfFile } from '@/lib/lessons/read';
import type { LessonOnDisk } from '@/lib/local-api/lessons';
import { messageOf } from '@/lib/protocol/failure';
import { UsageError } from './command';
import { filesUnder, openFile } from './inputs';
import { tell } from './output';

/** A file that is named counts, whatever it holds. In a folder, a README or a picture does not. */
export async function lessonsAt(path: string): Promise<LessonOnDisk[]> {
  const lessons: LessonOnDisk[] = [];
  for (const name of filesUnder(path)) {
    if (name !== path && !MARKDOWN_NAME.test(name)) continue;
    try {
      const file = await openFile(name);
      if (name === path || (await isLesson(file))) lessons.push({ name, text: await textOfFile(file.blob) });
    } catch (error) {
      lessons.push({
        name,
        error: error instanceof Unreadable ? `${name}: ${error.message}` : messageOf(error),
      });
    }
  }
  return lessons;
}

/** For `--lessons`. Names the faulty ones at once, and gives what reads them all afresh, so that a save shows. */
export async function followLessons(paths: readonly string[]): Promise<() => Promise<LessonOnDisk[]>> {
  if (paths.includes('-')) throw new UsageError('--lessons takes a folder or a file, not standard input.');
  for (const path of paths) {
    const lessons = await lessonsAt(path);
    if (lessons.length === 0) tell(`${path} holds no lesson yet. A lesson is a .md file with front matter.`);
    for (const lesson of lessons) {
      if ('error' in lesson && lesson.name === path) throw new Error(lesson.error);
      try {
        if ('error' in lesson) tell(lesson.error);
        else readLesson(lesson.text);
      } catch (error) {
        tell(`${lesson.name}: ${messageOf(error)}`);
      }
    }
  }
  return async () => {
    const lessons = (await Promise.all(paths.map(lessonsAt))).flat();
    return [...new Map(lessons.map((lesson) => [lesson.name, lesson])).values()];
  };
}
