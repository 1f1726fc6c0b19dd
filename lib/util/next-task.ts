import { sleep } from './sleep';

/** Lets input and painting have their turn. A timer would wait 4 ms, and in a hidden tab a second. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(undefined);
  });
}

/** A hidden tab paints nothing, and is not kept waiting for it. */
const PAINT_PATIENCE_MS = 100;

export async function nextPaint(): Promise<void> {
  await Promise.race([new Promise(requestAnimationFrame), sleep(PAINT_PATIENCE_MS)]);
  await nextTask();
}

/** Short enough that a key press between two slices of work is not felt to wait. */
const SLICE_MS = 20;

/** Begins a slice of long work on the page's own thread, and gives what says whether it still has time. */
export function beginSlice(): () => boolean {
  const end = performance.now() + SLICE_MS;
  return () => performance.now() < end;
}

let hasTime = (): boolean => false;

/** For a loop whose awaits may all be answered at once, which would make it one long task. */
export async function yieldIfDue(): Promise<void> {
  if (hasTime()) return;
  await nextTask();
  hasTime = beginSlice();
}

/** Runs a generator to its end, pausing where it yields. Gives false where it stopped being wanted. */
export async function inSlices(steps: Iterator<unknown>, isWanted = (): boolean => true): Promise<boolean> {
  while (isWanted()) {
    if (steps.next().done) return true;
    if (!hasTime()) await yieldIfDue();
  }
  return false;
}
