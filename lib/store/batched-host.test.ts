import { expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import errors from '@/lib/lessons/examples/errors';
import { run } from '@/lib/loop/loop';
import { TestHost } from '@/lib/loop/test-host';
import { withBatchedUpdates } from './batched-host';

function plainHost() {
  const page = new TestHost(errors('Errors'));
  const { model, resultSources } = page;
  const update = vi.fn(page.update.bind(page));
  return { page, host: { model, resultSources, read: () => page.read(), update } };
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
