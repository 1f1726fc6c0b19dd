import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { toolsInText, type LoadTools } from '@/lib/suites/read';

/** Loads what a suite's `tools` name, from the suite's own folder. */
export const toolsBeside =
  (suitePath: string): LoadTools =>
  async (name) =>
    toolsInText(await readFile(resolve(dirname(suitePath), name), 'utf8'));
