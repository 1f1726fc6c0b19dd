import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { withPage } from '@/e2e/support/server-page';
import { longestTaskSince, watcher, type Opening } from './open-trace';
import { installPeer } from './peers';
import { FIRST_MARKER, generateMessages, LAST_MARKER } from './transcript';

export interface MadePage {
  /** Milliseconds to make it, which the times of its opening include. */
  readonly conversion: number;
  readonly bytes: number;
}

/** It converts the file to a page, which is then opened at the first turn or at the last. */
export async function claudeReplay(file: string, iterations: number): Promise<Opening & MadePage> {
  const turns = generateMessages(iterations, 1).filter(({ content }) => typeof content === 'string').length;
  const program = join(installPeer('claude-replay'), 'claude-replay/bin/claude-replay.mjs');
  const converting = Date.now();
  await promisify(execFile)(process.execPath, [program, file, '-o', `${file}.html`]);
  const conversion = Date.now() - converting;
  const visit = (turn: number, suffix: string, marker: string): Promise<[number, number]> =>
    withPage(async (page) => {
      await page.addInitScript(watcher(`return shown('.turn[data-index="${turn}"]', '${marker}');`));
      const start = Date.now();
      await page.goto(`${pathToFileURL(file).href}.html#turn=${turn}${suffix}`, { waitUntil: 'commit' });
      const shownAt = await page.evaluate<number>('window.watched');
      return [conversion + shownAt - start, await longestTaskSince(page, start)];
    });
  const [first] = await visit(1, '', FIRST_MARKER);
  const [last, longestTask] = await visit(turns, 'r', LAST_MARKER);
  return { first, last, longestTask, conversion, bytes: statSync(`${file}.html`).size };
}
