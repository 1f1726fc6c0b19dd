// What the page and the local server agree on about the lessons that `--lessons` named.

/** GET gives each one's `LessonOnDisk`, as it is at that moment. */
export const LESSONS_PATH = '/api/lessons';

/** `name` is the path as the command line gave it, continued into a folder. */
export type LessonOnDisk = { readonly name: string } & (
  { readonly text: string } | { readonly error: string }
);
