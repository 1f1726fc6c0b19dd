import { statSync } from 'node:fs';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { heapOf, saved, timeImport, withTranscript } from '../open-trace';
import type { Figure } from '../suite';

/** Each comes to just under its limit. */
const FILES = [
  { name: 'transcript of lines', format: 'claude-code', iterations: 63_500 },
  { name: 'single request', format: 'request', iterations: 27_500 },
] as const;

/** Opens and saves the largest files that Loopstep takes. */
export default async function* openLimits(): AsyncIterable<Figure> {
  const { origin, stop } = await startLoopstep();
  try {
    for (const { name, format, iterations } of FILES) {
      yield* await withTranscript(iterations, format, (file) =>
        withPage(async (page): Promise<Figure[]> => {
          const { first, last, longestTask } = await timeImport(page, origin, file);
          await saved(page);
          return [
            { name: `${name}: file`, value: statSync(file).size / 1e6, unit: 'MB' },
            { name: `${name}: first message`, value: first, unit: 'ms' },
            { name: `${name}: last message`, value: last, unit: 'ms' },
            { name: `${name}: longest task`, value: longestTask, unit: 'ms' },
            { name: `${name}: heap`, value: (await heapOf(page)) / 1e6, unit: 'MB' },
          ];
        }),
      );
    }
  } finally {
    await stop();
  }
}
