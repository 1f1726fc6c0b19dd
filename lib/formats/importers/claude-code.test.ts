import { expect, test } from 'vitest';
import { messagesTo, stampAt } from '@/lib/conversation/tree';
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

const at = (second) => ({ timestamp: new Date(second * 1000).toISOString() });

test('request records give the set-up, and the messages that Claude Code added or changed', async () => {
  const own = (type, fields) => ({ type, sessionId: 's', ...fields });
  const request = (id, fields) =>
    own('api-request', {
      id,
      shapeHash: 'h',
      params: { model: 'claude-x', max_tokens: 9, betas: ['b'] },
      ...fields,
    });
  const marker = { path: ['system', 0], value: { type: 'ephemeral' } };
  const conversation = await read(
    prompt('go', null, at(1)),
    own('api-request-shape', {
      shapeHash: 'h',
      shape: { system: [{ type: 'text', text: 'Be brief.' }], tools: [{ name: 'Task' }] },
    }),
    own('api-request-blob', { hash: 'u', message: { role: 'user', content: 'reminder,go' } }),
    own('api-request-blob', { hash: 's', message: { role: 'system', content: 'added' } }),
    request('q0', { keep: 0, tail: ['u', 's'] }),
    request('q1', { base: 'q0', keep: 2, tail: [], cacheControl: [marker], ...at(2) }),
    { ...call('a', 'go', 'm'), requestRef: 'q1', ...at(5) },
    result('r', 'a', 'a'),
    request('q2', { base: 'q1', keep: 2, tail: ['x', 'y'], cacheControl: [marker] }),
    say('done', 'r', { requestRef: 'q2' }),
  );
  expect(outline(conversation)).toEqual(['reminder,go added a =a done']);
  expect([conversation.title, conversation.imported.notes]).toEqual(['go', []]);
  expect(conversation.branches[0].setup).toMatchObject({
    params: { max_tokens: 9, system: [{ text: 'Be brief.', cache_control: marker.value }] },
    tools: [{ definition: { name: 'Task' }, enabled: true }],
    betas: ['b'],
  });
  const [first, second] = conversation.tree.exchanges;
  expect(first).toMatchObject({ startedAt: 2000, durationMs: 3000, setup: second.setup });
});

test('each block keeps its line and time, and tools that were called are listed but not offered', async () => {
  const { tree, branches } = await read(
    prompt('go', null, at(1)),
    { ...call('a', 'go', 'm'), ...at(2) },
    result('ra', 'a', 'a', at(3)),
    { ...call('b', 'ra', 'm'), ...at(4) },
    result('rb', 'b', 'b', at(9)),
  );
  expect([stampAt(tree, 1, 1), stampAt(tree, 2, 0), stampAt(tree, 2, 1)]).toMatchObject([
    { line: 4, at: 4000 },
    { line: 3, at: 3000 },
    { line: 5, at: 9000 },
  ]);
  expect(tree.exchanges).toMatchObject([{ startedAt: 1000, durationMs: 3000, line: 2 }]);
  expect(branches[0].setup.tools).toMatchObject([{ definition: { name: 'Task' }, enabled: false }]);
});

test('a sub-agent is read from its file, else from progress records, else said to be missing', async () => {
  const progress = (uuid, parentUuid, message) => ({
    type: 'progress',
    uuid,
    parentUuid,
    sessionId: 's',
    parentToolUseID: 'a',
    data: { type: 'agent_progress', agentId: 'A', prompt: 'task', message },
  });
  const start = [prompt('go', null), call('a', 'go', 'm', { prompt: 'task' })];
  const end = result('r', 'a', 'a', { toolUseResult: { agentId: 'A' } });
  const main = [
    ...start,
    progress('p', 'a', call('x', null, 'n')),
    progress('q', 'p', result('y', null, 'x')),
    end,
  ];
  const reported = await read(...main);
  expect(outline(reported)).toEqual(['go a =a', 'task x =x']);
  expect([reported.current, reported.branches[1].startedBy]).toEqual([0, 'a']);
  expect(reported.imported.notes.join()).not.toContain('missing');

  const agent = { isSidechain: true, agentId: 'A' };
  const { conversations } = await open(
    asLines(main),
    asLines([prompt('own', null, agent), say('x', 'own', agent)]),
  );
  expect(conversations.map(outline)).toEqual([['go a =a', 'own x']]);
  expect(stampAt(conversations[0].tree, conversations[0].branches[1].head)).toMatchObject({
    line: 2,
    file: 'file-1',
  });

  expect((await read(...start, end)).imported.notes.join()).toContain('missing: `agent-A.jsonl`');
});

test('a notice of a retry is a failed request, and makes no branch', async () => {
  const body = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  const records = [
    { type: 'user', message: { role: 'user', content: 'Hi' } },
    { type: 'system', subtype: 'api_error', error: { status: 529, error: body } },
    { type: 'system', subtype: 'api_error', error: { cause: { code: 'ECONNRESET' } } },
    {
      type: 'assistant',
      message: { id: 'msg_1', role: 'assistant', content: [{ type: 'text', text: 'Hi' }] },
    },
  ].map((record, index) => ({
    ...record,
    sessionId: 's',
    uuid: `u${index}`,
    parentUuid: index ? `u${index - 1}` : null,
  }));
  const blob = new Blob([records.map((record) => JSON.stringify(record)).join('\n')]);
  const [{ tree, branches }] = (await readConversations([{ name: 's.jsonl', blob }])).conversations;
  expect(branches).toHaveLength(1);
  expect(tree.exchanges).toMatchObject([
    { parent: 0, line: 2, failure: { status: 529, type: 'overloaded_error', message: 'Overloaded' } },
    { parent: 0, failure: { type: 'connection_error' } },
    { parent: 0, reply: 1 },
  ]);
});
