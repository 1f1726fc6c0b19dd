import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { historyTo } from '@/lib/conversation/history';
import { stampAt } from '@/lib/conversation/tree';
import { textOf } from '@/lib/protocol/blocks';
import { asObject, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { essenceOfMessage } from '@/lib/protocol/loose';
import { Unreadable } from '../limits';
import { asLines, open } from '../test-support';
import { FRAMEWORKS } from './frameworks';

// One loop, as each framework stores it: a thought, two calls of which one fails, and an answer.
const MODEL = 'claude-x';
const [A, B] = [{ item: 'nails' }, { item: 'glue' }];
const THINKING = { type: 'thinking', thinking: 'Hm.', signature: 'c2ln' };
const text = (text: string) => ({ type: 'text', text });
const HISTORY = [
  { role: 'user', content: 'Stock?' },
  {
    role: 'assistant',
    content: [
      THINKING,
      { type: 'tool_use', id: 'a', name: 'stock', input: A },
      { type: 'tool_use', id: 'b', name: 'stock', input: B },
    ],
  },
  {
    role: 'user',
    content: [
      { type: 'tool_result', tool_use_id: 'a', content: '{"count":4}' },
      { type: 'tool_result', tool_use_id: 'b', content: 'No glue.', is_error: true },
    ],
  },
  { role: 'assistant', content: 'Four.' },
];
const USAGE = { input_tokens: 10, output_tokens: 7, cache_read_input_tokens: 100 };
const T = Date.UTC(2026, 0, 1);
const at = (ms: number) => new Date(T + ms).toISOString();
const signed = { anthropic: { signature: 'c2ln' } };

const MODEL_MESSAGES: JsonObject[] = [
  { role: 'user', content: 'Stock?' },
  {
    role: 'assistant',
    content: [
      { type: 'reasoning', text: 'Hm.', providerOptions: signed },
      { type: 'tool-call', toolCallId: 'a', toolName: 'stock', input: A },
      { type: 'tool-call', toolCallId: 'b', toolName: 'stock', input: B },
    ],
  },
  {
    role: 'tool',
    content: [
      { type: 'tool-result', toolCallId: 'a', output: { type: 'json', value: { count: 4 } } },
      { type: 'tool-result', toolCallId: 'b', output: { type: 'error-text', value: 'No glue.' } },
    ],
  },
  { role: 'assistant', content: [text('Four.')] },
];

const UI_MESSAGES = [
  { id: '1', role: 'user', parts: [text('Stock?')] },
  {
    id: '2',
    role: 'assistant',
    parts: [
      { type: 'step-start' },
      { type: 'reasoning', text: 'Hm.', providerMetadata: signed },
      { type: 'tool-stock', toolCallId: 'a', state: 'output-available', input: A, output: { count: 4 } },
      {
        type: 'dynamic-tool',
        toolName: 'stock',
        toolCallId: 'b',
        state: 'output-error',
        input: B,
        errorText: 'No glue.',
      },
      { type: 'step-start' },
      text('Four.'),
    ],
  },
];

const devtoolsStep = (length: number) => ({
  run_id: 'r',
  step_number: length,
  model_id: MODEL,
  started_at: at(0),
  duration_ms: 500,
  input: stringifyJson({ prompt: MODEL_MESSAGES.slice(0, length) }),
  output: stringifyJson({ content: MODEL_MESSAGES[length]?.content, finishReason: { unified: 'stop' } }),
  usage: stringifyJson({ inputTokens: { total: 110, cacheRead: 100 }, outputTokens: { total: 7 } }),
});

const LANGCHAIN: [type: string, name: string, fields: JsonObject][] = [
  ['human', 'HumanMessage', { id: '1', content: 'Stock?', additional_kwargs: {} }],
  [
    'ai',
    'AIMessageChunk',
    {
      id: '2',
      content: [
        { ...THINKING, index: 0 },
        { type: 'tool_use', id: 'a', name: 'stock', input: {}, partial_json: stringifyJson(A), index: 1 },
      ],
      tool_calls: [
        { id: 'a', name: 'stock', args: A },
        { id: 'b', name: 'stock', args: B },
      ],
      response_metadata: { model_name: MODEL, stop_reason: 'tool_use' },
      usage_metadata: { input_tokens: 110, output_tokens: 7, input_token_details: { cache_read: 100 } },
    },
  ],
  ['tool', 'ToolMessage', { id: '3', content: '{"count":4}', tool_call_id: 'a' }],
  ['tool', 'ToolMessage', { id: '4', content: 'No glue.', tool_call_id: 'b', status: 'error' }],
  ['ai', 'AIMessage', { id: '5', content: 'Four.', tool_calls: [] }],
];
const PLAIN = LANGCHAIN.map(([type, , fields]) => ({ type, ...fields }));
const SERIALISED = LANGCHAIN.map(([, name, kwargs]) => ({
  lc: 1,
  type: 'constructor',
  id: ['messages', name],
  kwargs,
}));

const langSmithRun = (length: number): JsonObject[] => {
  const ids = { id: `run-${length}`, trace_id: 't', dotted_order: 'o' };
  const [start_time, end_time] = [at(length - 1), at(length + 499)].map((time) => time.replace('Z', ''));
  const inputs = { messages: [SERIALISED.slice(0, length)] };
  return [
    { ...ids, run_type: 'llm', start_time, inputs, extra: { invocation_params: { model: MODEL } } },
    { ...ids, end_time, outputs: { generations: [[{ message: SERIALISED[length] }]] } },
  ];
};

const PYDANTIC = [
  {
    kind: 'request',
    timestamp: at(0),
    instructions: 'Be brief.',
    parts: [{ part_kind: 'user-prompt', content: 'Stock?' }],
  },
  {
    kind: 'response',
    timestamp: at(500),
    model_name: MODEL,
    finish_reason: 'tool_call',
    usage: { input_tokens: 110, cache_read_tokens: 100, output_tokens: 7 },
    parts: [
      { part_kind: 'thinking', content: 'Hm.', signature: 'c2ln' },
      { part_kind: 'tool-call', tool_call_id: 'a', tool_name: 'stock', args: A },
      { part_kind: 'tool-call', tool_call_id: 'b', tool_name: 'stock', args: stringifyJson(B) },
    ],
  },
  {
    kind: 'request',
    parts: [
      { part_kind: 'tool-return', tool_call_id: 'a', tool_name: 'stock', content: { count: 4 } },
      { part_kind: 'retry-prompt', tool_call_id: 'b', tool_name: 'stock', content: 'No glue.' },
    ],
  },
  { kind: 'response', parts: [{ part_kind: 'text', content: 'Four.' }] },
];

const PI_MESSAGES: JsonObject[] = [
  { role: 'user', content: 'Stock?' },
  {
    role: 'assistant',
    model: MODEL,
    stopReason: 'toolUse',
    timestamp: T,
    usage: { input: 10, output: 7, cacheRead: 100, cacheWrite: 0 },
    content: [
      { type: 'thinking', thinking: 'Hm.', thinkingSignature: 'c2ln' },
      { type: 'toolCall', id: 'a', name: 'stock', arguments: A },
      { type: 'toolCall', id: 'b', name: 'stock', arguments: B },
    ],
  },
  { role: 'toolResult', toolCallId: 'a', content: [text('{"count":4}')], isError: false },
  { role: 'toolResult', toolCallId: 'b', content: [text('No glue.')], isError: true },
  { role: 'assistant', content: [text('Four.')] },
];
const piEntry = (id: number, fields: JsonObject, parent = id - 1): JsonObject => ({
  type: 'message',
  id: `e${id}`,
  parentId: parent < 0 ? null : `e${parent}`,
  timestamp: at(id * 500),
  ...fields,
});
const PI = [
  { type: 'session', id: 's', timestamp: at(0), cwd: '/' },
  ...PI_MESSAGES.map((message, id) => piEntry(id, { message })),
];

const OPENCODE = [
  { info: { role: 'user' }, parts: [text('Stock?')] },
  {
    info: { role: 'assistant', modelID: MODEL },
    parts: [
      { type: 'step-start' },
      { type: 'reasoning', text: 'Hm.', metadata: signed },
      {
        type: 'tool',
        tool: 'stock',
        callID: 'a',
        state: { status: 'completed', input: A, output: '{"count":4}' },
      },
      { type: 'tool', tool: 'stock', callID: 'b', state: { status: 'error', input: B, error: 'No glue.' } },
      {
        type: 'step-finish',
        reason: 'tool-calls',
        tokens: { input: 10, output: 5, reasoning: 2, cache: { read: 100 } },
      },
      { type: 'step-start' },
      text('Four.'),
    ],
  },
];

const model = { id: MODEL, providerID: 'anthropic' };
const OPENCODE_2 = [
  { type: 'user', text: 'Stock?' },
  {
    type: 'assistant',
    model,
    finish: 'tool-calls',
    tokens: { input: 10, output: 7, cache: { read: 100 } },
    content: [
      { type: 'reasoning', text: 'Hm.', providerMetadata: signed },
      {
        type: 'tool',
        id: 'a',
        name: 'stock',
        state: { status: 'completed', input: A, content: [text('{"count":4}')] },
      },
      {
        type: 'tool',
        id: 'b',
        name: 'stock',
        state: { status: 'error', input: B, error: { message: 'No glue.' } },
      },
    ],
  },
  { type: 'assistant', model, content: [text('Four.')] },
];

const COUNTED = { response: { model: MODEL, usage: USAGE, stop_reason: 'tool_use' } };
const TIMED = { ...COUNTED, startedAt: T, durationMs: 500 };

test.each<[string, Json, object?]>([
  ['ModelMessages', MODEL_MESSAGES],
  ['ModelMessages, one a line', asLines(MODEL_MESSAGES)],
  ['UIMessages', { id: 'chat', messages: UI_MESSAGES }],
  ['the devtools file', { runs: [], steps: [devtoolsStep(1), devtoolsStep(3)] }, TIMED],
  ['serialised LangChain messages', SERIALISED, COUNTED],
  ['stored LangChain messages', LANGCHAIN.map(([type, , data]) => ({ type, data })), COUNTED],
  ['a LangGraph checkpoint', { channel_values: { messages: PLAIN } }, COUNTED],
  [
    'LangGraph’s stream of states',
    asLines([1, 2, 4, 5].map((n) => ({ messages: PLAIN.slice(0, n) }))),
    COUNTED,
  ],
  ['LangSmith runs', asLines([...langSmithRun(1), ...langSmithRun(4)]), TIMED],
  ['Pydantic AI messages', PYDANTIC, TIMED],
  ['a pi session', asLines(PI), TIMED],
  ['pi’s messages', PI_MESSAGES, COUNTED],
  ['a pi session without its header', asLines(PI.slice(1)), TIMED],
  ['OpenCode’s messages, one a line', asLines(OPENCODE), COUNTED],
  ['OpenCode’s version 2 messages', OPENCODE_2, COUNTED],
  [
    'an OpenClaw session with a copy of what it delivered',
    asLines([...PI, piEntry(5, { message: { ...PI_MESSAGES[4], model: 'delivery-mirror' } })]),
    TIMED,
  ],
  ['an OpenCode export', { info: { id: 'ses_1' }, messages: OPENCODE }, COUNTED],
])('%s', async (_, file, exchange) => {
  const { conversations, messages } = await open(file);
  expect(messages.map(essenceOfMessage)).toEqual(HISTORY.map(essenceOfMessage));
  expect(conversations).toMatchObject([{ imported: { rebuilt: 'converted' }, branches: [{ name: 'main' }] }]);
  expect(conversations[0]?.tree.exchanges[0] ?? {}).toMatchObject(exchange ?? {});
});

test.each<[string, JsonObject]>([
  ['a Messages request', { messages: HISTORY }],
  ['a request with the AI SDK’s parts left in it', { max_tokens: 9, messages: MODEL_MESSAGES }],
  ['Gemini’s contents', { messages: [{ role: 'user', parts: [{ text: 'Hi' }] }] }],
  ['a chat export', { messages: [{ type: 'human', content: 'Hi' }] }],
  ['a CI workflow', { runs: [], steps: [{ name: 'build' }] }],
  ['a Messages response', { type: 'message', role: 'assistant', content: [] }],
])('no framework claims %s', (_, value) => {
  expect(FRAMEWORKS.filter((importer) => importer.recognises(value))).toEqual([]);
});

describe('a pi session', () => {
  const says = (content: string) => ({ message: { role: 'user', content } });

  test('is not what another program’s records of messages are taken for', async () => {
    const records = HISTORY.map((message) => ({ type: 'message', message }));
    await expect(open(asLines(records))).rejects.toThrow('no known format');
  });

  test('keeps its branches, and what a compaction kept', async () => {
    const compaction = { type: 'compaction', summary: 'Summary', tokensBefore: 9, firstKeptEntryId: 'e6' };
    const entries = [
      piEntry(5, says('Wrong')),
      piEntry(6, says('Right'), 4),
      piEntry(7, compaction),
      piEntry(8, says('More')),
    ];
    const [conversation] = (await open(asLines([...PI, ...entries]))).conversations;
    const { tree, branches, current } = conversation!;
    const ends = branches.map(({ head }) =>
      historyTo(tree, head)
        .messages.slice(-3)
        .map((message) => textOf(asObject(message).content)),
    );
    expect(ends).toEqual([
      ['', 'Four.', 'Wrong'],
      ['', 'Four.', 'Right'],
      ['Summary', 'Right', 'More'],
    ]);
    expect(current).toBe(2);
    expect(stampAt(tree, 2, 1)).toMatchObject({ line: 5, at: T + 1500 });
  });

  test('has a failed turn as a failed request, with what it had said', async () => {
    const errorMessage = '400 {"type":"error","error":{"type":"invalid_request_error","message":"Bad."}}';
    const failed = piEntry(5, { message: { ...PI_MESSAGES[1], stopReason: 'error', errorMessage } });
    const { conversations, messages } = await open(asLines([...PI, failed]));
    expect(messages).toHaveLength(4);
    expect(conversations[0]?.tree.exchanges.at(-1)).toMatchObject({
      failure: { status: 400, message: 'Bad.' },
      response: { content: HISTORY[1]?.content },
    });
  });
});

test('the AI SDK’s calls that the provider ran are server calls', async () => {
  const tool = { toolCallId: 'srvtoolu_1', state: 'output-available', providerExecuted: true, input: {} };
  const parts = [{ ...tool, type: 'tool-web_search', output: [{ pageAge: '1 day' }] }, { type: 'data-map' }];
  const { messages, notes } = await open([{ role: 'assistant', parts }]);
  expect(asObject(messages[0]).content).toEqual([
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: {} },
    { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [{ page_age: '1 day' }] },
  ]);
  expect(notes).toContain('Did not carry over: `data-map` parts.');
});

test('OpenCode’s failed request keeps its status and its words', async () => {
  const error = { name: 'APIError', data: { message: 'Overloaded', statusCode: 529 } };
  const { conversations } = await open([OPENCODE[0]!, { info: { role: 'assistant', error }, parts: [] }]);
  expect(conversations[0]?.tree.exchanges).toMatchObject([
    { failure: { type: 'overloaded_error', message: 'Overloaded' } },
  ]);
});

test.each([
  ['InvokeModel', { anthropic_version: 'bedrock-2023-05-31', max_tokens: 9, messages: HISTORY.slice(0, 1) }],
  ['ConverseStream', { messages: [{ role: 'user', content: [{ text: 'Stock?' }] }] }],
])('Bedrock’s log of %s keeps the model and the error', async (operation, inputBodyJson) => {
  const record = {
    schemaType: 'ModelInvocationLog',
    operation,
    modelId: 'us.anthropic.claude-x',
    requestId: 'r',
  };
  const { conversations } = await open({
    ...record,
    input: { inputBodyJson },
    errorCode: 'ThrottlingException',
  });
  expect(conversations[0]?.tree).toMatchObject({
    setups: [{ params: { model: 'us.anthropic.claude-x' } }],
    exchanges: [{ requestId: 'r', failure: { type: 'ThrottlingException' } }],
  });
});

test('a value of the wrong type anywhere gives a conversation or a refusal, never a crash', async () => {
  const devtools = { runs: [], steps: [devtoolsStep(1)] };
  const files = [
    MODEL_MESSAGES,
    UI_MESSAGES,
    devtools,
    SERIALISED,
    langSmithRun(4),
    PYDANTIC,
    PI,
    OPENCODE,
    OPENCODE_2,
  ];
  const wrong = fc.constantFrom<Json>(null, 0, 1e30, '', 'x', true, [], [null], {});
  await fc.assert(
    fc.asyncProperty(fc.constantFrom<Json>(...files), fc.nat(70), wrong, async (file, place, value) => {
      let count = 0;
      const damaged = JSON.stringify(file, (_, item) => (count++ === place ? value : item));
      const outcome = await open(damaged).catch((error) => error);
      expect(outcome instanceof Unreadable || outcome.conversations?.length > 0, String(outcome.stack)).toBe(
        true,
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a message that has fallen out of its session's format is a gap", async () => {
  const call = { type: 'toolCall', id: 'toolu_1', name: 'read', arguments: {} };
  const { gaps } = await open(
    asLines([
      { type: 'mesage', message: { role: 'user', content: 'Read it.' } },
      { type: 'message', message: { role: 'assistant', stopReason: 'toolUse', content: [call] } },
    ]),
  );
  expect(JSON.stringify(gaps)).toContain("The message at line 1 is not in this file's format");
});
