import { setFlagsFromString } from 'node:v8';

/** By default V8 lets the garbage of many short jobs grow to several times what is alive. This holds for threads too. */
export function keepMemoryFlat(): void {
  setFlagsFromString('--heap-growing-percent=40');
}

/** Each thread optimises the same code anew, and within a few seconds inlining costs more than it saves. */
export function tuneForShortJobs(): void {
  keepMemoryFlat();
  setFlagsFromString('--no-turbo-inlining');
}
