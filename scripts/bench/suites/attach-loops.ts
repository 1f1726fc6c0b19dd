import { text } from 'node:stream/consumers';
import type { Page } from 'playwright-core';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { rawRequest, startStub } from '@/e2e/support/server-stub';
import type { Figure } from '../suite';

const LOOPS = 20;
const ITERATIONS = 100;
const RESULT_CHARACTERS = 2000;

async function runLoop(origin: string, loop: number): Promise<void> {
  const messages: object[] = [{ role: 'user', content: `Loop ${loop}` }];
  const tools = [{ name: 'read', description: 'Reads the next part.', input_schema: { type: 'object' } }];
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const body = JSON.stringify({ model: 'claude-opus-5', max_tokens: 100, tools, messages });
    const answer = await rawRequest(`${origin}/v1/messages`, { method: 'POST' }, body);
    const { content } = JSON.parse(await text(answer)) as { content: [{ id: string }] };
    const { id } = content[0];
    const result = { type: 'tool_result', tool_use_id: id, content: id.padEnd(RESULT_CHARACTERS, ' word') };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  }
}

/** Counts the exchanges in the database's pages. */
const savedRequests = (page: Page): Promise<number> =>
  page.evaluate(`new Promise((counted) => {
    indexedDB.open('loopstep').onsuccess = ({ target: { result: database } }) => {
      database.transaction('pages').objectStore('pages').getAll().onsuccess = ({ target: { result } }) => {
        counted(result.reduce((sum, { exchanges }) => sum + exchanges.length, 0));
        database.close();
      };
    };
  })`);

/** Loops that send as fast as an upstream can answer, with the page open or opened only afterwards. */
export default async function* attachLoops(): AsyncIterable<Figure> {
  let calls = 0;
  const upstream = await startStub((request, response) => {
    const content = [{ type: 'tool_use', id: `toolu_${++calls}`, name: 'read', input: {} }];
    const body = JSON.stringify({ id: `msg_${calls}`, role: 'assistant', content, stop_reason: 'tool_use' });
    request.resume().on('end', () => response.end(body));
  });
  for (const isOpen of [true, false]) {
    const { origin, url, stop } = await startLoopstep(['--attach', 'api', '--upstream', upstream.origin]);
    const when = isOpen ? 'the page open' : 'the page opened afterwards';
    yield* await withPage(async (page): Promise<Figure[]> => {
      const open = async (): Promise<void> => {
        await page.goto(url);
        await page.getByLabel('Hold requests').waitFor();
      };
      if (isOpen) await open();
      await Promise.all(Array.from({ length: LOOPS }, (_, loop) => runLoop(origin, loop)));
      const endedAt = performance.now();
      if (!isOpen) await open();
      let saved = 0;
      while (
        (saved = await savedRequests(page)) < LOOPS * ITERATIONS &&
        performance.now() - endedAt < 60_000
      ) {
        await page.waitForTimeout(500);
      }
      return [
        {
          name: `lost of ${LOOPS} × ${ITERATIONS} requests, ${when}`,
          value: LOOPS * ITERATIONS - saved,
          unit: 'requests',
          target: 0,
        },
        {
          name: 'from the last response until all are saved',
          value: performance.now() - endedAt,
          unit: 'ms',
        },
      ];
    }).finally(stop);
  }
  upstream.close();
}
