// The part of `loopstep test` that plays lessons, and the forms in which it reports on them.
import { checkLesson, type CheckedStep } from '@/lib/lessons/check';
import type { Lesson } from '@/lib/lessons/file';
import type { TestSuite } from '@/lib/suites/junit';
import type { ResultSources } from '@/lib/tools/source';
import { plural } from '@/lib/util/count';

interface PlayedStep extends CheckedStep {
  /** It is skipped where one before it could not be played. */
  readonly status: 'passed' | 'failed' | 'skipped';
}

export interface PlayedLesson {
  readonly file: string;
  readonly title: string;
  readonly steps: readonly PlayedStep[];
  readonly holds: boolean;
}

/** Each lesson with a step that `isChosen`. The other steps are played too, since one goes on from another. */
export async function playLessons(
  lessons: ReadonlyMap<string, Lesson>,
  resultSources: ResultSources,
  isChosen: (name: string) => boolean,
): Promise<PlayedLesson[]> {
  const played: PlayedLesson[] = [];
  for (const [file, lesson] of lessons) {
    if (!lesson.steps.some(({ name }) => isChosen(name))) continue;
    const checked = await checkLesson(lesson, resultSources);
    const steps = lesson.steps
      .map(({ name }, index): PlayedStep => {
        const step = checked[index];
        if (!step) return { name, faults: [], status: 'skipped' };
        return { ...step, status: step.faults.length > 0 ? 'failed' : 'passed' };
      })
      .filter(({ name }) => isChosen(name));
    played.push({
      file,
      title: lesson.title,
      steps,
      holds: steps.every(({ status }) => status === 'passed'),
    });
  }
  return played;
}

const SKIPPED = 'Not played, since an earlier step could not be.';
const MARKS = { passed: '✓', failed: '✗', skipped: '-' };

function failuresOf(file: string, { status, faults }: PlayedStep): string[] {
  return status === 'skipped' ? [SKIPPED] : faults.map(({ line, reason }) => `${file}:${line}: ${reason}`);
}

export function summaryOfLesson({ file, steps, holds }: PlayedLesson): string[] {
  return [
    `${file}: a lesson, ${plural(steps.length, 'step')}`,
    '',
    ...steps.flatMap((step) => [
      `  ${MARKS[step.status]} ${step.name}`,
      ...failuresOf(file, step).flatMap((failure) => failure.split('\n').map((line) => `      ${line}`)),
    ]),
    '',
    holds ? 'Passed: every step can be finished.' : 'Not passed.',
  ];
}

export const jsonOfLesson = ({ file, title, holds, steps }: PlayedLesson): object => ({
  file,
  title,
  passed: holds,
  steps: steps.map(({ name, status, faults }) => ({
    name,
    status,
    failures: faults.map(({ line, reason }) => ({ line, reason })),
  })),
});

const OUTCOMES = { passed: undefined, failed: 'failure', skipped: 'skipped' } as const;

export const testSuiteOfLesson = ({ file, steps }: PlayedLesson): TestSuite => ({
  name: file,
  cases: steps.map((step) => {
    const failures = failuresOf(file, step);
    const wording = { message: failures[0] ?? '', details: failures.join('\n') };
    return { name: step.name, outcome: OUTCOMES[step.status], ...wording };
  }),
});
