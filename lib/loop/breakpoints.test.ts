import { expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { branchOf, newConversation, withPendingResult, withSetup } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { firstBreakFrom } from './breakpoints';
import { TestRunner } from './test-runner';

const call = (id, n) => ({ type: 'tool_use', id, name: 'count', input: { n } });
const calling = (...content) => ({ content, stop_reason: 'tool_use' });
const DONE = { content: [{ type: 'text', text: 'Done.' }], stop_reason: 'end_turn' };
const replies = ['one', 'two', 'three'].map((content) => ({
  kind: 'fixed',
  output: { content, isError: content === 'three' },
}));
const tool = {
  key: 'key',
  enabled: true,
  definition: { name: 'count' },
  source: { kind: 'rules', rules: [{ replies }] },
};

function debug(breakpoint, responses, stopsAtBreakpoints = true) {
  const blank = newConversation('', { setup: { ...BLANK_SETUP, tools: [tool] } });
  const conversation = {
    ...appendMessage(blank, { role: 'user', content: 'Count.' }),
    breakpoints: [{ id: 'b', enabled: true, ...breakpoint }],
  };
  const model = { kind: 'replay', fetch: async () => Response.json(responses.shift() ?? DONE) };
  const host = Object.assign(new TestRunner(conversation, () => model), { stopsAtBreakpoints });
  return {
    host,
    run: async () => (await host.run()).kind,
    answers: () => branchOf(host.conversation).answers,
    sent: () =>
      historyOf(host.conversation).pairing.entries.flatMap(({ results }) =>
        results.map(({ block }) => block.content),
      ),
  };
}

test("a tool's answer is held, can be edited, and is sent by the next Run with the mock's state intact", async () => {
  const when = [{ path: 'n', test: 'is', value: 1 }];
  const loop = debug({ kind: 'call', tool: 'key', when }, [
    calling(call('a', 1), call('b', 2)),
    calling(call('c', 3)),
  ]);
  expect(await loop.run()).toBe('breakpoint');
  expect(loop.answers()).toMatchObject({
    a: { ready: false, output: { content: 'one' } },
    b: { ready: true },
  });
  loop.host.update((conversation) =>
    withPendingResult(conversation, 'a', { ...loop.answers().a, output: { content: 'edited' } }),
  );
  expect(await loop.run()).toBe('ended');
  expect(loop.sent()).toEqual(['edited', 'two', 'three']);
});

test("a branch from an earlier point gets the mock's state as it was then", async () => {
  const loop = debug({ kind: 'error', enabled: false }, [
    calling(call('a', 1)),
    calling(call('b', 2)),
    calling(call('c', 3)),
  ]);
  expect(await loop.run()).toBe('ended');
  loop.host.update((conversation) => fork(conversation, 4));
  await loop.run();
  expect(loop.sent()).toEqual(['one', 'two']);
});

test('a tool that cannot rewind is stopped before it runs', async () => {
  const loop = debug({ kind: 'call' }, [calling(call('a', 1))]);
  const tools = [{ ...tool, source: { kind: 'mcp', mcp: { server: 's', tool: 'count' } } }];
  const execute = vi.fn(async () => ({ output: { content: 'real' }, producer: 'MCP' }));
  loop.host.update((conversation) => withSetup(conversation, (setup) => ({ ...setup, tools })));
  loop.host.resultSources = () => execute;
  expect(await loop.run()).toBe('breakpoint');
  expect(execute).not.toHaveBeenCalled();
  expect(await loop.run()).toBe('breakpoint');
  expect(loop.answers().a).toMatchObject({ ready: false, output: { content: 'real' } });
});

test('an error result is held', async () => {
  const loop = debug({ kind: 'error' }, [calling(call('a', 1), call('b', 2)), calling(call('c', 3))]);
  expect(await loop.run()).toBe('breakpoint');
  expect(loop.sent()).toEqual(['one', 'two']);
  expect(await loop.run()).toBe('ended');
});

const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'q' } };
const failed = {
  type: 'web_search_tool_result',
  tool_use_id: 'srvtoolu_1',
  content: { type: 'web_search_tool_result_error' },
};

test.each([
  [{ kind: 'stop-reason', reason: 'tool_use' }, calling(call('a', 1))],
  [{ kind: 'finding', severity: 'error' }, calling(call('not an id', 1))],
  [{ kind: 'call' }, { content: [search], stop_reason: 'pause_turn' }],
  [{ kind: 'error' }, { content: [search, failed], stop_reason: 'pause_turn' }],
])('%j stops once, after the response', async (breakpoint, response) => {
  const loop = debug(breakpoint, [response]);
  expect(await loop.run()).toBe('breakpoint');
  expect(historyOf(loop.host.read()).messages).toHaveLength(2);
  expect(await loop.run()).toBe('ended');
});

test('a finding that only the response shows stops it too', async () => {
  const loop = debug({ kind: 'finding', severity: 'warning' }, [calling(DONE.content[0])]);
  expect(await loop.run()).toBe('breakpoint');
  expect(await firstBreakFrom(loop.host.read(), 0)).toBe(1);
});

test('a host that nobody watches runs past them', async () => {
  expect(await debug({ kind: 'call' }, [calling(call('a', 1))], false).run()).toBe('ended');
});

test('a finding that was there before the step does not stop it', async () => {
  // The tool has no schema, which is an error from the start.
  expect(await debug({ kind: 'finding', severity: 'error' }, [calling(call('a', 1))]).run()).toBe('ended');
});

test.each([
  [{ kind: 'call', tool: 'key' }, 2, 3],
  [{ kind: 'call', enabled: false }, 0, undefined],
  [{ kind: 'error' }, 0, 6],
  [{ kind: 'stop-reason', reason: 'end_turn' }, 0, 7],
  [{ kind: 'finding', severity: 'error' }, 0, 5],
])('in recorded history, %j from message %i breaks at %s', async (breakpoint, start, expected) => {
  const calls = [call('a', 1), call('b', 2), call('not an id', 3)];
  const responses = calls.map((block) => calling(block));
  const session = debug(breakpoint, responses, false);
  await session.run();
  expect(await firstBreakFrom(session.host.read(), start)).toBe(expected);
});
