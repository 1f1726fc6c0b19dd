import { expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import errors from '@/lib/lessons/examples/errors';
import { run } from './loop';
import { TestRunner } from './test-runner';
import { withBatchedUpdates } from './batched-host';

function plainHost() {
  const page = new TestRunner(errors('Errors'));
  const { modelFor, resultSources } = page;
  const update = vi.fn(page.update.bind(page));
  return { page, host: { modelFor, resultSources, read: () => page.read(), update } };
}

const reply = (conversation) => appendMessage(conversation, { role: 'assistant', content: 'Yes' });

test('a batched run ends with the history of a plain one', async () => {
  const [batched, plain] = [plainHost(), plainHost()];
  const { signal } = new AbortController();
  await withBatchedUpdates(batched.host, signal, (host) => run(host, signal));
  await run(plain.host, signal);
  expect(batched.page.messages).toEqual(plain.page.messages);
});

test("an edit of the user's and the run's pending changes are both kept", async () => {
  const { page, host } = plainHost();
  await withBatchedUpdates(host, new AbortController().signal, async (batched) => {
    batched.update(reply);
    page.update((conversation) => ({ ...conversation, title: 'Renamed' }));
    batched.update(reply);
  });
  expect(host.update).toHaveBeenCalledOnce();
  expect([page.conversation.title, page.messages.length]).toEqual(['Renamed', 3]);
});

test('stopping publishes what is pending at once', async () => {
  const { page, host } = plainHost();
  const controller = new AbortController();
  await withBatchedUpdates(host, controller.signal, async (batched) => {
    batched.update(reply);
    expect(page.messages).toHaveLength(1);
    controller.abort();
    expect(page.messages).toHaveLength(2);
  });
});

test('a scenario is played once, although the page has not heard that it was', async () => {
  const { page, host } = plainHost();
  page.update((conversation) => ({ ...conversation, simulation: { next: 'overloaded' } }));
  const { signal } = new AbortController();
  await withBatchedUpdates(host, signal, async (batched) => {
    expect(await run(batched, signal)).toMatchObject({ failure: { status: 529 } });
    expect(await run(batched, signal)).toEqual({ kind: 'ended' });
  });
});
