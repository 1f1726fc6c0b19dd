import { setFlagsFromString } from 'node:v8';

/** By default V8 lets the garbage of many short jobs grow to several times what is alive. This holds for threads too. */
export function keepMemoryFlat(): void {
  setFlagsFromString('--heap-growing-percent=40');
}

/** Each thread optimises the same code anew, and within a few seconds only the cheapest optimisations repay their time. */
export function tuneForShortJobs(): void {
  keepMemoryFlat();
  setFlagsFromString('--max-inlined-bytecode-size=40');
  setFlagsFromString('--no-turbo-inline-array-builtins');
  setFlagsFromString('--no-turbo-loop-peeling');
  setFlagsFromString('--no-use-osr');
}
