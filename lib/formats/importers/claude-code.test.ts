import { expect, test } from 'vitest';
import { messagesTo } from '@/lib/conversation/tree';
import { blocksOf } from '@/lib/protocol/blocks';
import { readConversations } from '../read';
import { asLines, open } from '../test-support';

const record = (type, uuid, parentUuid, message, more) => ({
  type,
  uuid,
  parentUuid,
  sessionId: 's',
  message,
  ...more,
});
const prompt = (uuid, parent, more?) => record('user', uuid, parent, { role: 'user', content: uuid }, more);
const block = (uuid, parent, id, content, more?) =>
  record('assistant', uuid, parent, { id, role: 'assistant', model: 'claude-x', content: [content] }, more);
const say = (uuid, parent, more?) => block(uuid, parent, uuid, { type: 'text', text: uuid }, more);
const call = (uuid, parent, id, input = {}) =>
  block(uuid, parent, id, { type: 'tool_use', id: uuid, name: 'Task', input });
const result = (uuid, parent, id, more?) =>
  record('user', uuid, parent, { role: 'user', content: [{ type: 'tool_result', tool_use_id: id }] }, more);

/** Each branch as text: a word a message, its blocks joined by `+`. */
const outline = ({ tree, branches }) =>
  branches.map(({ head }) =>
    messagesTo(tree, head)
      .map((message) =>
        blocksOf(message)
          .map((one) => one.text ?? one.id ?? `=${one.tool_use_id}`)
          .join('+'),
      )
      .join(' '),
  );
const read = async (...records) => (await open(asLines(records))).conversations[0];

test.each([
  ['in a chain', [call('b', 'a', 'm'), result('ra', 'b', 'a'), result('rb', 'ra', 'b')]],
  ['each below its call', [call('b', 'a', 'm'), result('ra', 'a', 'a'), result('rb', 'b', 'b')]],
  ['between the calls', [result('ra', 'a', 'a'), call('b', 'ra', 'm'), result('rb', 'b', 'b')]],
])('parallel calls make one message and their results another, with the results %s', async (_, middle) => {
  const conversation = await read(prompt('go', null), call('a', 'go', 'm'), ...middle, say('done', 'rb'));
  expect(outline(conversation)).toEqual(['go a+b =a+=b done']);
  expect(conversation.tree.exchanges.map(({ previous, inferred }) => [previous, inferred])).toEqual([
    [undefined, true],
    [0, true],
  ]);
});

test('a rewind is a branch, and the latest is shown', async () => {
  const conversation = await read(
    prompt('go', null),
    say('a', 'go'),
    prompt('x', 'a'),
    say('b', 'x'),
    prompt('y', 'a'),
    prompt('z', 'a'),
  );
  expect(outline(conversation)).toEqual(['go a x b', 'go a y', 'go a z']);
  expect(conversation.current).toBe(2);
});

test('a compaction starts a history that is linked to the one before', async () => {
  const boundary = {
    type: 'system',
    subtype: 'compact_boundary',
    uuid: 'c',
    parentUuid: null,
    logicalParentUuid: 'a',
    sessionId: 's',
  };
  const conversation = await read(
    prompt('go', null),
    say('a', 'go'),
    boundary,
    prompt('summary', 'c'),
    say('b', 'summary'),
  );
  expect(outline(conversation)).toEqual(['go a', 'summary b']);
  expect([conversation.current, conversation.tree.exchanges[1].previous]).toEqual([1, 0]);
});

test('sub-agents are tied to their calls by id or by prompt, in whatever order the files come', async () => {
  const main = [
    prompt('go', null),
    call('a', 'go', 'm', { prompt: 'one' }),
    call('b', 'a', 'm', { prompt: 'p' }),
    result('r', 'b', 'b', { toolUseResult: { agentId: 'B' } }),
  ];
  const agent = (id, task) => [
    prompt(task, null, { isSidechain: true, agentId: id }),
    say(id, task, { isSidechain: true, agentId: id }),
  ];
  const files = {
    's/agent-A.jsonl': agent('A', 'one'),
    's/agent-B.jsonl': agent('B', 'two'),
    's.jsonl': main,
  };
  const { conversations } = await readConversations(
    Object.entries(files).map(([name, records]) => ({ name, blob: new Blob([asLines(records)]) })),
  );
  expect(conversations.map(outline)).toEqual([['go a+b =b', 'one A', 'two B']]);
  expect(conversations[0].branches.map(({ startedBy }) => startedBy)).toEqual([undefined, 'a', 'b']);
  expect(conversations[0].current).toBe(0);
});

test("stream-json keeps a sub-agent's lane apart", async () => {
  const streamed = ({ parentUuid, sessionId, ...rest }, parent_tool_use_id = null) => ({
    ...rest,
    session_id: 's',
    parent_tool_use_id,
  });
  const conversation = await read(
    streamed(call('a', null, 'm')),
    streamed(prompt('task', null), 'a'),
    streamed(say('x', null), 'a'),
    streamed(result('r', null, 'a')),
  );
  expect(outline(conversation)).toEqual(['a =a', 'task x']);
  expect(conversation.branches[1]).toMatchObject({ startedBy: 'a', parent: 0 });
});

test('an API error is a failed request, not a message', async () => {
  const text =
    'API Error: 400 {"type":"error","error":{"type":"invalid_request_error","message":"messages.0: No."}}';
  const conversation = await read(
    prompt('go', null),
    block('e', 'go', 'e', { type: 'text', text }, { isApiErrorMessage: true }),
    prompt('again', 'e'),
  );
  expect(outline(conversation)).toEqual(['go again']);
  expect(conversation.tree.exchanges).toMatchObject([
    { parent: 0, failure: { status: 400, message: 'messages.0: No.' } },
  ]);
});

test('other fields and records stay beside their message, and a missing parent is noted', async () => {
  const attachment = {
    type: 'attachment',
    uuid: 't',
    parentUuid: 'go',
    sessionId: 's',
    attachment: { a: 1 },
  };
  const conversation = await read(prompt('go', null, { novel: 1 }), attachment, say('a', 'gone'));
  expect(outline(conversation)).toEqual(['go a']);
  expect(conversation.tree.nodes[0].extra.records).toMatchObject([{ novel: 1 }, { attachment: { a: 1 } }]);
  expect(conversation.imported.notes.join()).toContain('line 3');
});
