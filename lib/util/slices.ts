import { nextTask } from './next-task';

/** Short enough that a key press between two slices is not felt to wait. */
const SLICE_MS = 20;

/**
 * Does long work on the page's own thread without a long task. `work` goes on while `hasTime`, and says whether it
 * is done. The first slice runs at once. Gives false where the work stopped being wanted.
 */
export async function inSlices(
  work: (hasTime: () => boolean) => boolean,
  isWanted = (): boolean => true,
): Promise<boolean> {
  for (; isWanted(); await nextTask()) if (inOneSlice(work)) return true;
  return false;
}

export function inOneSlice<Result>(work: (hasTime: () => boolean) => Result): Result {
  const end = performance.now() + SLICE_MS;
  return work(() => performance.now() < end);
}

/** Work that pauses only where a generator yields. */
export const stepsOf =
  (steps: Iterator<unknown>) =>
  (hasTime: () => boolean): boolean => {
    while (!steps.next().done) if (!hasTime()) return false;
    return true;
  };
