/** Our own lessons, in the order in which they are taken. Each is a file in every folder of `content/`. */
export const LESSON_IDS = [
  'contract',
  'schemas',
  'loop',
  'parallel',
  'errors',
  'where-tools-run',
  'pause-turn',
  'mixed-turn',
  'endings',
  'when-to-use',
  'broken-traces',
] as const;

export type LessonId = (typeof LESSON_IDS)[number];

/** `own` plays the teacher's lesson that its fragment names. */
export const lessonPath = (id: LessonId | 'own'): string => `/learn/${id}/`;
