import { expect, test } from 'vitest';
import { runMockJob } from './mock-node';

const call = { id: 'toolu_1', name: 'tool', input: { id: 12345678901234567890n } };
const run = (body, signal = new AbortController().signal) =>
  runMockJob(
    { kind: 'function', code: `function respond(input) { ${body} }`, call, state: {}, shared: {} },
    signal,
  );

test('a worker that passes the time limit is ended, and the job queued behind it gets a new one', async () => {
  const endless = run('const items = Array.from({ length: 1e5 }, Math.random); for (;;) [...items].sort();');
  const next = run('return input.id + 1n');
  await expect(endless).rejects.toThrow('time limit of 2 s');
  expect((await next).output).toEqual({ content: '12345678901234567891' });
});

test('an abort ends the job with its reason', async () => {
  const controller = new AbortController();
  const endless = run('for (;;);', controller.signal);
  setImmediate(() => controller.abort(new Error('Stopped')));
  await expect(endless).rejects.toThrow('Stopped');
});

test("a job's own error crosses the thread", async () => {
  await expect(run('missing()')).rejects.toThrow("ReferenceError: 'missing' is not defined (line 1)");
});
