import { sleep } from '@/lib/util/sleep';

// A conversation that froze or crashed the page must not reopen by itself. So each is marked as it opens, and only
// a page that is still running takes the mark off. It is in `localStorage`, which is written without waiting.

/** Long enough for the conversation to be shown and checked. */
const PROBATION_MS = 10_000;
const PATIENCE_MS = 1500;
const POLL_MS = 25;

const keyOf = (id: string): string => `loopstep:opening:${id}`;

let marked: AbortController | undefined;

/** Takes the mark off the conversation before, and puts it on this one. */
export function markOpening(id: string | undefined): void {
  marked?.abort();
  if (id === undefined) return;
  const key = keyOf(id);
  const mark = (): void => localStorage.setItem(key, 'opening');
  try {
    mark();
  } catch {
    // Storage that is full or forbidden is no reason not to open it.
    return;
  }
  const controller = (marked = new AbortController());
  const { signal } = controller;
  signal.addEventListener('abort', () => localStorage.removeItem(key));
  setTimeout(() => controller.abort(), PROBATION_MS);
  addEventListener('pagehide', () => controller.abort(), { signal });
  addEventListener('storage', (event) => event.key === key && event.newValue === 'asked' && mark(), {
    signal,
  });
}

/** A mark may also be that of a healthy tab, which answers when it is asked. */
export async function stoppedLastVisit(id: string): Promise<boolean> {
  const key = keyOf(id);
  if (localStorage.getItem(key) === null) return false;
  localStorage.setItem(key, 'asked');
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    if (localStorage.getItem(key) !== 'asked') return false;
  }
  return true;
}
