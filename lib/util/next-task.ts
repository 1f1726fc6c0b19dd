/** Lets input and painting have their turn. A timer would wait 4 ms, and in a hidden tab a second. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(undefined);
  });
}

const SLICE_MS = 20;
let sliceEnd = 0;

/** For a loop whose awaits may all be answered at once, which would make it one long task. */
export async function yieldIfDue(): Promise<void> {
  if (performance.now() < sliceEnd) return;
  await nextTask();
  sliceEnd = performance.now() + SLICE_MS;
}
