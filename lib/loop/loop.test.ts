import { describe, expect, test } from 'vitest';
import { branchOf, withBranch, withSetup } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example, mock, returning, webSearch } from '@/lib/lessons/examples/build';
import { messageResponse, serve } from '@/lib/model/http';
import { authoredSource, responseWith } from '@/lib/model/authored';
import { nextStep } from './next-step';
import { step } from './loop';
import { appendPrompt } from './prompt';
import { TestRunner } from './test-runner';

const tool = (name, source, fields) => newTool({ name, input_schema: { type: 'object' }, ...fields }, source);
const TOOLS = [tool('mocked', mock(returning('fixed'))), tool('manual'), webSearch()];
const text = (words) => ({ type: 'text', text: words });
const call = (id, name = 'mocked', fields) => ({ type: 'tool_use', id, name, input: {}, ...fields });
const result = (id, content = 'fixed', fields) => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  ...fields,
});
const SEARCH = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} };
const FOUND = { type: 'web_search_tool_result', tool_use_id: SEARCH.id, content: [] };
const reply = (stop_reason, ...content) => ({ stop_reason, content });
const DONE = reply('end_turn', text('Done'));

/** A model that gives these responses in turn, and then the last one again. */
function hostWith(responses, tools = TOOLS) {
  const requests = [];
  const fetch = serve((body) => {
    const { fragments, ...response } = responses[requests.push(body) - 1] ?? responses.at(-1);
    return messageResponse(body, response, fragments);
  });
  const host = new TestRunner(example({ title: '', prompt: 'Go', tools }), () => ({ kind: 'api', fetch }));
  return Object.assign(host, { requests });
}

const lastSent = (host) => host.requests.at(-1).messages.at(-1);
const followUp = (host) => host.update((conversation) => appendPrompt(conversation, 'Go on'));

describe('client calls', () => {
  test('one step sends, and the next runs the tools', async () => {
    const host = hostWith([reply('tool_use', call('a')), DONE]);
    const lengths = [];
    while (!(await host.step())) lengths.push([host.requests.length, host.messages.length]);
    expect(lengths).toEqual([
      [1, 2],
      [1, 3],
      [2, 4],
    ]);
  });

  test("parallel calls are answered in one message, once the user's answer is in", async () => {
    const host = hostWith([reply('tool_use', call('a', 'manual'), call('b')), DONE]);
    expect(await host.run()).toMatchObject({ kind: 'waiting', calls: [{ id: 'a' }] });
    expect(host.messages).toHaveLength(2);
    host.answer('a', { isError: true });
    await host.run();
    expect(lastSent(host).content).toEqual([
      result('a', 'The tool failed.', { is_error: true }),
      result('b'),
    ]);
  });

  test('broken JSON is answered with an error, and the tool is not run', async () => {
    const host = hostWith([{ ...reply('tool_use', call('a')), fragments: { 0: '{"a",}' } }, DONE]);
    await host.run();
    expect(lastSent(host).content).toEqual([
      result('a', '{"INVALID_JSON":"{\\"a\\",}"}', { is_error: true }),
    ]);
  });

  test("a toolset's calls are skipped after a failure, and each result names the toolset", async () => {
    const browser = { toolset_name: 'browser' };
    const calls = [call('a', 'left_click', browser), call('b', 'screenshot', browser)];
    const host = hostWith(
      [reply('tool_use', ...calls), DONE],
      [newTool({ type: 'browser_toolset_20260801' })],
    );
    host.resultSources = () => () => Promise.reject(new Error('No such element'));
    await host.run();
    expect(lastSent(host).content).toEqual([
      result('a', 'No such element', { ...browser, is_error: true }),
      result('b', 'Not executed: an earlier action in this turn failed.', { ...browser, is_error: true }),
    ]);
  });

  test('Stop while a tool runs appends nothing', async () => {
    const host = hostWith([reply('tool_use', call('a'))]);
    const stop = new AbortController();
    host.resultSources = () => async () => {
      stop.abort();
      return { output: { content: 'late' }, producer: 'mock' };
    };
    await host.step();
    expect(await step(host, stop.signal)).toEqual({ kind: 'stopped' });
    expect(host.messages).toHaveLength(2);
  });

  test('an async result arrives beside the answer to wait', async () => {
    const slow = {
      kind: 'rules',
      rules: [{ replies: [{ kind: 'fixed', output: returning('late'), async: true }] }],
    };
    const tools = [tool('slow', slow), newTool({ type: 'wait_20261101', name: 'wait' })];
    const host = hostWith(
      [reply('tool_use', call('a', 'slow')), reply('tool_use', call('w', 'wait')), DONE],
      tools,
    );
    await host.run();
    expect(host.messages[2].content).toMatchObject([{ tool_use_id: 'a', status: 'running' }]);
    expect(lastSent(host).content).toEqual([result('w', 'A result is ready.'), result('a', 'late')]);
  });
});

describe('server calls', () => {
  test('get no tool_result', async () => {
    const host = hostWith([reply('end_turn', SEARCH, FOUND, text('Done'))]);
    expect(await host.run()).toEqual({ kind: 'ended' });
    expect(host.messages).toHaveLength(2);
  });

  test.each(['pause_turn', 'compaction'])('%s is sent back with no user message', async (reason) => {
    const host = hostWith([reply(reason, SEARCH), reply('end_turn', FOUND)]);
    await host.run();
    expect(lastSent(host)).toEqual({ role: 'assistant', content: [SEARCH] });
    expect(host.requests[1].tools).toEqual(host.requests[0].tools);
  });

  test('pauses are appended, and count towards the limit', async () => {
    const host = hostWith([reply('pause_turn', text('Still going'))]);
    expect(await host.run()).toEqual({ kind: 'limit', requests: 20 });
    expect(host.messages).toHaveLength(21);
  });

  test('a resumption token goes back once', async () => {
    const stop_details = { resumption: { token: 't' } };
    const timeout = { ...reply('server_timeout', text('So far')), stop_details };
    const host = hostWith([timeout, reply('tool_use', call('a')), DONE]);
    await host.run();
    expect(host.requests.map(({ resumption }) => resumption?.token)).toEqual([undefined, 't', undefined]);
  });

  test('a mixed turn is answered for its client calls only', async () => {
    const host = hostWith([reply('tool_use', call('a'), SEARCH), reply('end_turn', FOUND)]);
    await host.step();
    expect(nextStep(host.conversation)).toMatchObject({
      calls: [{ id: 'a' }],
      deferred: [{ id: SEARCH.id }],
    });
    await host.run();
    expect(lastSent(host).content).toEqual([result('a')]);
  });

  describe('code that calls a tool', () => {
    const caller = { type: 'code_execution_20260120', tool_id: SEARCH.id };
    const tools = [tool('mocked', mock(returning('fixed')), { allowed_callers: [caller.type] })];
    const code = { ...SEARCH, name: 'code_execution' };
    const first = { ...reply('tool_use', code, call('a', 'mocked', { caller })), container: { id: 'c1' } };

    test('gets its container back in every round', async () => {
      const host = hostWith([first, reply('tool_use', call('b', 'mocked', { caller })), DONE], tools);
      await host.run();
      expect(host.requests.map(({ container }) => container)).toEqual([undefined, 'c1', 'c1']);
    });

    test('is not left suspended by a follow-up after a refusal', async () => {
      const host = hostWith([first, reply('refusal')], tools);
      await host.run();
      followUp(host);
      expect(host.calls).toEqual([]);
    });
  });
});

describe('other endings', () => {
  test.each(['max_tokens', 'model_context_window_exceeded', 'refusal', 'schema_enforcement_failed', 'novel'])(
    'after %s no tool runs',
    async (reason) => {
      const host = hostWith([reply(reason, call('a'))]);
      expect(await host.run()).toEqual({ kind: 'ended' });
      expect(nextStep(host.conversation).after).toMatchObject({ stopReason: reason, unrun: [{ id: 'a' }] });
    },
  );

  test('a follow-up after a cut-off call answers that call first', async () => {
    const host = hostWith([reply('max_tokens', call('a'))]);
    await host.run();
    followUp(host);
    expect(host.messages[2].content).toMatchObject([{ tool_use_id: 'a', is_error: true }, text('Go on')]);
  });

  test.each([
    ['a refusal', reply('refusal', text('I can'))],
    ['an empty turn', reply('end_turn')],
    ['cut-off thinking', reply('max_tokens', { type: 'thinking', thinking: 'Hm', signature: 's' })],
    ['a cut-off server call', reply('max_tokens', SEARCH)],
  ])('a follow-up after %s goes on without it, on a new branch', async (_name, response) => {
    const host = hostWith([response]);
    await host.run();
    followUp(host);
    expect(host.messages.map(({ content }) => content)).toEqual(['Go', 'Go on']);
    expect(host.conversation.branches).toHaveLength(2);
  });
});

test.each([
  [[text('Hi')], 'end_turn'],
  [[call('a'), SEARCH], 'tool_use'],
  [[SEARCH], 'pause_turn'],
  [[SEARCH, FOUND], 'end_turn'],
])('a turn that the user writes gets the stop reason that it implies, case %#', (content, stop_reason) => {
  expect(responseWith({}, content)).toMatchObject({ content, stop_reason });
});

test('a written turn is kept where its request fails', async () => {
  const draft = { text: 'Hi', calls: [] };
  const conversation = withBranch(example({ title: '', prompt: 'Go', tools: TOOLS }), { reply: draft });
  const host = new TestRunner(conversation, authoredSource);
  await step(host, AbortSignal.abort());
  expect(branchOf(host.conversation).reply).toBe(draft);
  await host.step();
  expect(branchOf(host.conversation).reply).toBeUndefined();
});

test('a scenario waits for a request that is not refused', async () => {
  const conversation = example({ title: '', prompt: 'Go', tools: TOOLS });
  const host = new TestRunner({ ...conversation, simulation: { next: 'refusal' } });
  const chooseTool = (tool_choice) =>
    host.update((latest) =>
      withSetup(latest, (setup) => ({ ...setup, params: { ...setup.params, tool_choice } })),
    );
  chooseTool({ type: 'tool', name: 'missing' });
  await host.step();
  expect(host.exchange.failure.status).toBe(400);
  chooseTool(undefined);
  await host.step();
  expect(host.response.stop_reason).toBe('refusal');
  expect(host.conversation.simulation.next).toBeUndefined();
});
