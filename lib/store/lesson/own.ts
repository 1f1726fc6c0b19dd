// Teachers' lessons: from a file, from a link, or from the folder that the command line named.
import { packText, unpackLink } from '@/lib/formats/export/link';
import type { Input } from '@/lib/formats/stream';
import { lessonPath } from '@/lib/lessons/catalogue';
import { playThrough } from '@/lib/lessons/check';
import type { Lesson } from '@/lib/lessons/file';
import { idOf, readLesson, textOfFile } from '@/lib/lessons/read';
import { LESSONS_PATH, type LessonOnDisk } from '@/lib/local-api/lessons';
import t from '@/lib/messages/en/lessons';
import { messageOf } from '@/lib/protocol/failure';
import { loadEngine } from '../controls';
import { connectLocalServer, fetchLocal, useLocalServer } from '../local-server';
import { readFragment, writeFragment } from '../location';
import { notify } from '../notices';
import { keepLesson, useKeptLessons, type ListedLesson } from './kept';
import { requestLesson } from './request';

function keep(lesson: Lesson): void {
  const { title, summary, lang, source } = lesson;
  try {
    keepLesson(idOf(lesson), { title, summary, lang, source });
  } catch {
    notify(t.notKept, { lasting: true, topic: 'lesson' });
  }
}

/** Plays each lesson through, keeps it and goes to the first. Throws at the first fault, with its line. */
export async function openLessons(inputs: readonly Input[], signal?: AbortSignal): Promise<void> {
  const { resultSources } = await loadEngine();
  const lessons: Lesson[] = [];
  for (const { name, blob } of inputs) {
    try {
      const lesson = readLesson(await textOfFile(blob));
      await playThrough(lesson, resultSources, signal);
      lessons.push(lesson);
    } catch (error) {
      throw inputs.length > 1 ? new Error(`${name}: ${messageOf(error)}`, { cause: error }) : error;
    }
  }
  lessons.toReversed().forEach(keep);
  if (lessons[0]) requestLesson({ kept: idOf(lessons[0]) });
}

export const openLessonText = (text: string): Promise<void> =>
  openLessons([{ name: '', blob: new Blob([text]) }]);

export interface Addressed {
  readonly id: string;
  readonly lang: string;
  readonly source: string;
  /** Absent where the lesson is too long for one. */
  readonly link?: string;
}

/** The lesson that the fragment names. A kept one's address becomes its link, which works in any browser. */
export async function addressedLesson(signal: AbortSignal): Promise<Addressed> {
  await connectLocalServer();
  const { hash } = location;
  const fields = readFragment();
  const lesson = readLesson(await sourceAt(fields));
  // What is kept was played as it came.
  if (useKeptLessons.getState().lessons[idOf(lesson)]?.source !== lesson.source)
    await playThrough(lesson, (await loadEngine()).resultSources, signal);
  const packed = await packText(lesson.source);
  if (fields.has('lesson')) keep(lesson);
  if (fields.has('kept') && packed && !signal.aborted && location.hash === hash)
    writeFragment(new URLSearchParams({ lesson: packed }));
  const link = packed && `${location.origin}${location.pathname}#lesson=${packed}`;
  return { id: idOf(lesson), lang: lesson.lang, source: lesson.source, link };
}

/** Worded when it is read, since a page may refuse its address before its language has been fetched. */
class Refusal extends Error {
  constructor(private readonly word: () => string) {
    super();
  }

  override get message(): string {
    return this.word();
  }
}

async function sourceAt(fields: URLSearchParams): Promise<string> {
  const [packed, name] = [fields.get('lesson'), fields.get('file')];
  if (packed !== null) {
    const file = await unpackLink(packed).catch(() => {
      throw new Refusal(() => t.damagedLink);
    });
    return file.text();
  }
  if (name !== null) {
    const file = (await filesOnDisk()).find((each) => each.name === name);
    if (file) return textOf(file);
    throw new Refusal(() => (isConnected() ? t.notServed({ name }) : t.notConnected));
  }
  const source = useKeptLessons.getState().lessons[fields.get('kept') ?? '']?.source;
  if (source === undefined) throw new Refusal(() => t.notHere);
  return source;
}

const isConnected = (): boolean => useLocalServer.getState().status === 'connected';

async function filesOnDisk(): Promise<LessonOnDisk[]> {
  if (!isConnected()) return [];
  const response = await fetchLocal(LESSONS_PATH);
  return response.ok ? ((await response.json()) as LessonOnDisk[]) : [];
}

function textOf(file: LessonOnDisk): string {
  if ('error' in file) throw new Error(file.error);
  return file.text;
}

/** Those of `--lessons`. A faulty one is listed under its file's name. */
export async function servedLessons(): Promise<ListedLesson[]> {
  return (await filesOnDisk()).map((file) => {
    const href = `${lessonPath('own')}#${new URLSearchParams({ file: file.name })}`;
    try {
      const lesson = readLesson(textOf(file));
      return { id: idOf(lesson), href, title: lesson.title, summary: lesson.summary, lang: lesson.lang };
    } catch (error) {
      return { id: file.name, href, title: file.name, lang: 'en', fault: messageOf(error) };
    }
  });
}
