import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { LoadTools } from '@/lib/suites/read';

const MODULE = /\.[cm]?[jt]sx?$/i;

/** Loads what a suite's `tools` name, from the suite's own folder. */
export const toolsBeside =
  (suitePath: string, loadModule: LoadTools): LoadTools =>
  async (name) => {
    const path = resolve(dirname(suitePath), name);
    if (MODULE.test(name)) return loadModule(path);
    const { toolsInText } = await import('@/lib/suites/read');
    return toolsInText(await readFile(path, 'utf8'));
  };
