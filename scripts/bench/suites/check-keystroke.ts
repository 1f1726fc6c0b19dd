import type { Page } from 'playwright-core';
import { codeEditor, setEditorText } from '@/e2e/support/editor';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { asList, asObject, stringifyJson } from '@/lib/protocol/json';
import { saved, timeImport, watcher, withTranscript } from '../open-trace';
import { median, type Figure } from '../suite';
import { toRequest } from '../transcript';

const ITERATIONS = 10_000;
const PAIRS = 8;
const EDITOR = 'Tool definition';

/** From the key going down until the new count of errors has been painted. */
async function timeKey(page: Page, key: string, count: string): Promise<number> {
  await page.evaluate(
    watcher(`
      const { timeStamp } = await new Promise((pressed) => addEventListener('keydown', pressed, { once: true, capture: true }));
      return (await shown('footer', '${count}')) - performance.timeOrigin - timeStamp;`),
  );
  await page.keyboard.press(key);
  return page.evaluate<number>('window.watched');
}

/** Breaks and mends the name of a tool that the history calls thousands of times. */
async function timeKeys(page: Page, url: string, file: string): Promise<number[]> {
  await timeImport(page, url, file);
  await saved(page);
  const { name, ...rest } = asObject(asList(toRequest([]).tools)[0]);
  await codeEditor(page, EDITOR);
  await setEditorText(page, EDITOR, stringifyJson({ ...rest, name }));
  // From the end of the text, into the name.
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  const times: number[] = [];
  while (times.length < 2 * PAIRS) {
    times.push(await timeKey(page, '.', '1 contract error'));
    times.push(await timeKey(page, 'Backspace', '0 contract errors'));
  }
  return times;
}

export default async function* checkKeystroke(): AsyncIterable<Figure> {
  const { origin, stop } = await startLoopstep();
  const times = await withTranscript(ITERATIONS, 'request', (file) =>
    withPage((page) => timeKeys(page, origin, file)),
  ).finally(stop);
  const name = `from a keystroke in a tool to its finding, ${ITERATIONS} iterations open`;
  yield { name: `${name}, median`, value: median(times), unit: 'ms', target: 100 };
  yield { name: `${name}, slowest`, value: Math.max(...times), unit: 'ms' };
}
