import { once } from 'node:events';
import { Hono } from 'hono';
import { expect, test, vi } from 'vitest';
import { ownTimeZone } from '@/lib/local-api/summaries';
import { summaryService } from './summaries';

function post(reading, path, body) {
  const app = new Hono();
  summaryService({ names: new Set(['a.jsonl', 'b.jsonl']), group: reading, summarise: reading }).mount(app);
  return app.request(path, { method: 'POST', body: JSON.stringify(body) });
}

const ask = (reading, groups, timeZone = ownTimeZone()) =>
  post(reading, '/api/summaries', { groups, prices: {}, timeZone });

test('nothing is read if one file was not named, or for a page in another time zone', async () => {
  const reading = vi.fn();
  expect((await post(reading, '/api/groups', ['a.jsonl', 'c.jsonl'])).status).toBe(404);
  expect((await ask(reading, [['a.jsonl'], ['b.jsonl', 'c.jsonl']])).status).toBe(404);
  expect((await ask(reading, [['a.jsonl']], 'Nowhere/Else')).status).toBe(409);
  expect(reading).not.toHaveBeenCalled();
});

test('a trace is sent as soon as it is read, and the reading ends when the page leaves', async () => {
  const onStop = vi.fn();
  const summarise = async (_request, deliver, signal) => {
    deliver({ rows: [], notes: ['two\nlines'] });
    await once(signal, 'abort');
    onStop();
  };
  const response = await ask(summarise, [['a.jsonl'], ['b.jsonl']]);
  const reader = response.body.getReader();
  expect(new TextDecoder().decode((await reader.read()).value)).toBe(
    'data: {"rows":[],"notes":["two\\nlines"]}\n\n',
  );
  expect(onStop).not.toHaveBeenCalled();
  await reader.cancel();
  await vi.waitFor(() => expect(onStop).toHaveBeenCalled(), 10_000);
});
