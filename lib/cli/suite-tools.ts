import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { toolsInText, type LoadTools } from '@/lib/suites/read';

const MODULE = /\.[cm]?[jt]sx?$/i;

/** Loads what a suite's `tools` name, from the suite's own folder. */
export const toolsBeside =
  (suitePath: string, loadModule: LoadTools): LoadTools =>
  async (name) => {
    const path = resolve(dirname(suitePath), name);
    return MODULE.test(name) ? loadModule(path) : toolsInText(await readFile(path, 'utf8'));
  };
