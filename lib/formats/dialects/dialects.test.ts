import { expect, test } from 'vitest';
import { stringifyJson } from '@/lib/protocol/json';
import { asLines, CALL, CALLING, open, QUESTION, REQUEST, RESULTS } from '../test-support';

const ARGUMENTS = stringifyJson(CALL.input);
const OUTPUT = RESULTS.content[0].content;
const SCHEMA = { type: 'object' };
const chatCall = { id: CALL.id, type: 'function', function: { name: 'look', arguments: ARGUMENTS } };
const item = { type: 'function_call', call_id: CALL.id, name: 'look', arguments: ARGUMENTS };
const itemOutput = { type: 'function_call_output', call_id: CALL.id, output: OUTPUT };
const toolUse = { toolUseId: CALL.id, name: 'look', input: CALL.input };

const CHAT = {
  model: 'gpt-x',
  seed: 1,
  tool_choice: 'required',
  tools: [{ type: 'function', function: { name: 'look', parameters: SCHEMA } }],
  messages: [
    { role: 'system', content: 'Be brief' },
    QUESTION,
    { role: 'assistant', tool_calls: [chatCall] },
    { role: 'tool', tool_call_id: CALL.id, content: OUTPUT },
  ],
};
const RESPONSES = {
  model: 'gpt-x',
  seed: 1,
  tool_choice: 'required',
  instructions: 'Be brief',
  tools: [{ type: 'function', name: 'look', parameters: SCHEMA }],
  input: [QUESTION, item, itemOutput],
};

test.each([CHAT, RESPONSES])(
  'an OpenAI request converts, with a note of what it lost: case %#',
  async (body) => {
    const { conversations, messages, notes } = await open(body);
    expect(messages).toEqual(REQUEST.messages);
    expect(conversations[0].branches[0].setup).toMatchObject({
      params: { system: 'Be brief', tool_choice: { type: 'any' } },
      tools: [{ definition: { name: 'look', input_schema: SCHEMA } }],
    });
    expect(notes).toContain('Did not carry over: `seed`.');
  },
);

test('OpenAI shapes for Claude stay, unless they went to an OpenAI endpoint', async () => {
  const body = { ...CHAT, model: 'claude-x' };
  expect((await open(body)).messages).toEqual(CHAT.messages);
  expect((await open({ request: { url: 'https://x/v1/chat/completions', body } })).messages).toEqual(
    REQUEST.messages,
  );
});

test('a Responses request goes on from the response that it names', async () => {
  const { messages } = await open(
    asLines([
      {
        request: { model: 'gpt-x', input: QUESTION.content },
        response: { id: 'r', object: 'response', output: [item] },
      },
      { request: { model: 'gpt-x', previous_response_id: 'r', input: [itemOutput] } },
    ]),
  );
  expect(messages).toEqual(REQUEST.messages);
});

test('a Converse request converts, cache points and failed results included', async () => {
  const toolResult = { toolUseId: CALL.id, status: 'error', content: [{ json: { a: 1 } }] };
  const { messages } = await open({
    modelId: 'm',
    messages: [
      { role: 'assistant', content: [{ toolUse }] },
      { role: 'user', content: [{ toolResult }, { cachePoint: {} }] },
    ],
  });
  const content = [{ type: 'text', text: '{"a":1}' }];
  expect(messages).toEqual([
    CALLING,
    {
      role: 'user',
      content: [{ ...RESULTS.content[0], content, is_error: true, cache_control: { type: 'ephemeral' } }],
    },
  ]);
});

const [START, END] = [ARGUMENTS.slice(0, 9), ARGUMENTS.slice(9)];
const chunk = (delta, finish_reason?) => ({ id: 'c', choices: [{ index: 0, delta, finish_reason }] });

test.each(
  Object.entries({
    'a Chat response': [
      { choices: [{ message: { role: 'assistant', tool_calls: [chatCall] }, finish_reason: 'stop' }] },
    ],
    'a Chat stream': [
      chunk({ tool_calls: [{ index: 0, id: CALL.id, function: { name: 'look', arguments: START } }] }),
      chunk({ tool_calls: [{ index: 0, function: { arguments: END } }] }, 'tool_calls'),
    ],
    'a Responses stream': [
      { type: 'response.created', response: { status: 'in_progress' } },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { status: 'completed', output: [] } },
    ],
    'a Converse response': [{ output: { message: { content: [{ toolUse }] } }, stopReason: 'tool_use' }],
    'a Converse stream': [
      { messageStart: { role: 'assistant' } },
      {
        contentBlockStart: { contentBlockIndex: 0, start: { toolUse: { toolUseId: CALL.id, name: 'look' } } },
      },
      ...[START, END].map((input) => ({
        contentBlockDelta: { contentBlockIndex: 0, delta: { toolUse: { input } } },
      })),
      { messageStop: { stopReason: 'tool_use' } },
    ],
  }),
)('%s', async (_, records) => {
  const { conversations, messages } = await open(asLines(records));
  expect(messages).toEqual([CALLING]);
  expect(conversations[0].tree.exchanges[0].response.stop_reason).toBe('tool_use');
});
