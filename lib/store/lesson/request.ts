import { create } from 'zustand';

/** The fragment of the teacher's lesson that was last asked for. The page goes there, since only it has the router. */
export const useLessonRequest = create<{ readonly fields?: URLSearchParams }>(() => ({}));

export const requestLesson = (fields: Record<string, string>): void =>
  useLessonRequest.setState({ fields: new URLSearchParams(fields) });

/** Made on any address. Mail may have wrapped it, or put it in angle brackets. */
const LESSON_LINK = /^\s*<?[^\s"'#]{0,500}#lesson=([\w\s-]*)>?\s*$/;

/** False where the text is no link to a lesson. */
export function requestLinkedLesson(text: string): boolean {
  const [, packed] = LESSON_LINK.exec(text) ?? [];
  if (packed !== undefined) requestLesson({ lesson: packed.replace(/\s/g, '') });
  return packed !== undefined;
}
