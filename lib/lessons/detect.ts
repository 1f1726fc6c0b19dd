const START_BYTES = 1_000_000;

export const MARKDOWN_NAME = /\.(md|markdown)$/i;

/** Whether a file or a pasted text is meant as a lesson, be it sound or not. */
export async function isLesson({ name, blob }: { name: string; blob: Blob }): Promise<boolean> {
  const start = await blob.slice(0, START_BYTES).text();
  const hasFrontMatter = /^---[ \t]*[\r\n]/.test(start.trimStart());
  const hasSteps = /^steps:/m.test(start);
  if (MARKDOWN_NAME.test(name)) return hasFrontMatter || hasSteps;
  return hasFrontMatter && (hasSteps || (/^title:/m.test(start) && /^## /m.test(start)));
}
