import { expect, test } from 'vitest';
import { fork, forkWithMessages } from '@/lib/conversation/branches';
import { withSetup } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { example } from '@/lib/lessons/examples/build';
import { GET_WEATHER } from '@/lib/lessons/examples/tools';
import { appendPrompt } from '@/lib/loop/prompt';
import { TestRunner } from '@/lib/loop/test-runner';
import { replaySource } from './conversation';

const rain = () => ({ content: 'Rain' });
const start = () => example({ title: '', prompt: 'Weather in Oslo?', tools: [newTool(GET_WEATHER)] });
const replaying = (conversation) => new TestRunner(conversation, replaySource);

async function record(first) {
  const host = new TestRunner({ ...start(), simulation: { next: first } });
  await host.step();
  await host.runAnswering(rain);
  return host;
}

test('gives back the recorded bytes, however the request is spelt', async () => {
  const recorded = await record();
  const respelt = { role: 'user', content: [{ type: 'text', text: 'Weather in Oslo?', citations: null }] };
  const host = replaying(forkWithMessages(recorded.conversation, [respelt]));
  await host.runAnswering(rain);
  expect(host.exchange).toMatchObject({ source: 'replay', sse: recorded.exchange.sse });
  expect(host.messages.slice(1)).toEqual(recorded.messages.slice(1));
});

test.each(['rate_limit', 'stream_error', 'stream_dropped'])(
  'replays %s, then its retry',
  async (scenario) => {
    const { conversation } = await record(scenario);
    const host = replaying(fork(conversation, 1));
    expect(await host.step()).toEqual({ kind: 'failed', failure: conversation.tree.exchanges[0].failure });
    expect(await host.runAnswering(rain)).toEqual({ kind: 'ended' });
  },
);

test('names the message that left the path', async () => {
  const host = replaying(fork((await record()).conversation, 2));
  const { failure } = await host.runAnswering(() => ({ content: 'Sun' }));
  expect(failure.message).toContain('`messages.2.content.0.content` differs from the recording');
});

test('names it also where the recorded client respelt the reply before it', async () => {
  const recorded = new TestRunner(start());
  await recorded.step();
  const [prompt, reply] = recorded.messages;
  const content = reply.content.map((block) => ({ ...block, cache_control: null }));
  recorded.update((conversation) => forkWithMessages(conversation, [prompt, { ...reply, content }]));
  await recorded.runAnswering(rain);
  const { failure } = await replaying(fork(recorded.conversation, 2)).runAnswering(() => ({
    content: 'Sun',
  }));
  expect(failure.message).toContain('`messages.2.content.0.content` differs from the recording');
});

test('names the part of the set-up that changed', async () => {
  const forked = fork((await record()).conversation, 1);
  const host = replaying(
    withSetup(forked, (setup) => ({ ...setup, params: { ...setup.params, system: 'Hi' } })),
  );
  expect((await host.step()).failure.message).toContain('`system` differs');
});

const withProperty = (name) => (setup) => {
  const { input_schema } = GET_WEATHER;
  const properties = { ...input_schema.properties, [name]: { type: 'string' } };
  return { ...setup, tools: [newTool({ ...GET_WEATHER, input_schema: { ...input_schema, properties } })] };
};

test.each([
  ['tools.0.input_schema.properties.caller', withProperty('caller')],
  ['tools.0.input_schema.properties.cache_control', withProperty('cache_control')],
  ['anthropic-beta', (setup) => ({ ...setup, betas: ['context-management-2025-06-27'] })],
])('notices a change to %s, case %#', async (field, change) => {
  const host = replaying(withSetup(fork((await record()).conversation, 1), change));
  expect((await host.step()).failure.message).toContain(`\`${field}\` differs`);
});

test('says where the recording ends', async () => {
  const host = replaying(appendPrompt((await record()).conversation, 'And Rome?'));
  expect((await host.step()).failure.message).toContain('The recording ends at `messages.3`');
});

test('replays a history that came without its exchanges', async () => {
  const { messages } = await record();
  const host = replaying(fork(forkWithMessages(start(), messages), 1));
  await host.runAnswering(rain);
  expect(host.messages).toEqual(messages);
});
