export const START_BYTES = 100_000;

export const MARKDOWN_NAME = /\.(md|markdown)$/i;

export const isLesson = async ({ name, blob }: { name: string; blob: Blob }): Promise<boolean> =>
  startsLesson(name, await blob.slice(0, START_BYTES).text());

/** Whether a file or a pasted text that starts so is meant as a lesson, be it sound or not. */
export function startsLesson(name: string, start: string): boolean {
  const hasFrontMatter = /^---[ \t]*[\r\n]/.test(start.trimStart());
  const hasSteps = /^steps:/m.test(start);
  if (MARKDOWN_NAME.test(name)) return hasFrontMatter || hasSteps;
  return hasFrontMatter && (hasSteps || /^title:/m.test(start));
}
