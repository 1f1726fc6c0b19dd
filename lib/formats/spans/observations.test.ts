import { expect, test } from 'vitest';
import { historyOf } from '@/lib/conversation/history';
import { stringifyJson } from '@/lib/protocol/json';
import { asLines, CALL, CALLING, FIRST_REQUEST, open, QUESTION, RESPONSE, RESULTS } from '../test-support';

const OUTPUT = RESULTS.content[0].content;
const HISTORY = [{ role: 'user', content: [{ type: 'text', text: QUESTION.content }] }, CALLING, RESULTS];
const ASKED = { role: 'user', parts: [{ type: 'text', content: QUESTION.content }] };
const CALLED = {
  role: 'assistant',
  parts: [{ type: 'tool_call', id: CALL.id, name: 'look', arguments: CALL.input }],
};
const ANSWERED = { role: 'tool', parts: [{ type: 'tool_call_response', id: CALL.id, response: OUTPUT }] };

const chat = (input, output?) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': stringifyJson(input),
  ...(output && { 'gen_ai.output.messages': stringifyJson([output]) }),
});
const LOOP = [chat([ASKED], CALLED), chat([ASKED, CALLED, ANSWERED])];
const typed = (attributes) =>
  Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const otlp = (...all) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: all
            .map((attributes, i) => ({
              traceId: 't',
              spanId: `s${i}`,
              name: 'n',
              startTimeUnixNano: `${17 + i}00000000000000000`,
              attributes: typed(attributes),
            }))
            .reverse(),
        },
      ],
    },
  ],
});
const TOOL_SPAN = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.call.id': CALL.id,
  'gen_ai.tool.call.result': OUTPUT,
};
const call = { id: CALL.id, function: { name: 'look', arguments: stringifyJson(CALL.input) } };
const generation = (startTime, input, output?) => ({
  type: 'GENERATION',
  traceId: 't',
  parentObservationId: null,
  startTime,
  input,
  output,
});

test.each(
  Object.entries({
    OTLP: otlp(...LOOP),
    'requests that show only what is new': otlp(LOOP[0], chat([ANSWERED])),
    'a last result that only a tool span has': otlp(LOOP[0], TOOL_SPAN),
    Jaeger: {
      data: [
        {
          spans: LOOP.map((tags, i) => ({
            traceID: 't',
            spanID: `s${i}`,
            operationName: 'n',
            tags: Object.entries(tags).map(([key, value]) => ({ key, value })),
          })),
        },
      ],
    },
    "Python's console exporter": LOOP.map((attributes) =>
      JSON.stringify({ name: 'n', context: { trace_id: 't' }, attributes }, null, 4),
    ).join('\n'),
    'message events': {
      name: 'n',
      traceId: 't',
      attributes: {},
      events: [
        { name: 'gen_ai.user.message', body: { content: QUESTION.content } },
        { name: 'gen_ai.assistant.message', body: { tool_calls: [call] } },
        { name: 'gen_ai.tool.message', attributes: { id: CALL.id, content: OUTPUT } },
      ],
    },
    OpenInference: otlp({
      'openinference.span.kind': 'LLM',
      'llm.input_messages.2.message.role': 'tool',
      'llm.input_messages.2.message.tool_call_id': CALL.id,
      'llm.input_messages.2.message.content': OUTPUT,
      'llm.input_messages.0.message.role': 'user',
      'llm.input_messages.0.message.contents.0.message_content.type': 'text',
      'llm.input_messages.0.message.contents.0.message_content.text': QUESTION.content,
      'llm.input_messages.1.message.role': 'assistant',
      'llm.input_messages.1.message.tool_calls.0.tool_call.id': CALL.id,
      'llm.input_messages.1.message.tool_calls.0.tool_call.function.name': 'look',
      'llm.input_messages.1.message.tool_calls.0.tool_call.function.arguments': call.function.arguments,
    }),
    'OpenInference with bodies': otlp(
      {
        'openinference.span.kind': 'LLM',
        'input.value': stringifyJson(FIRST_REQUEST),
        'output.value': stringifyJson(RESPONSE),
      },
      TOOL_SPAN,
    ),
    Langfuse: {
      trace: {},
      observations: [
        generation('2026-01-02', [QUESTION, CALLING, RESULTS]),
        generation('2026-01-01', stringifyJson(FIRST_REQUEST), CALLING.content),
      ],
    },
    'Langfuse observations': asLines([
      generation('2026-01-01', QUESTION.content, {
        role: 'assistant',
        additional_kwargs: { tool_calls: [call] },
      }),
      { ...generation('2026-01-02', CALL.input, OUTPUT), type: 'TOOL', name: 'look' },
    ]),
  }),
)('%s', async (_, file) => {
  const { conversations, messages } = await open(file);
  expect(conversations.map(({ branches }) => branches.length)).toEqual([1]);
  expect(messages).toEqual(HISTORY);
});

test("the Anthropic SDK's spans keep server calls, usage and the stop reason, and say what they lack", async () => {
  const parts = [
    { type: 'tool_call', id: 'srvtoolu_1', name: 'web_fetch', arguments: {} },
    { type: 'tool_call_response', id: 'srvtoolu_1', response: [{ type: 'web_fetch_result' }] },
    { type: 'anthropic_redacted_thinking' },
  ];
  const usage = {
    'gen_ai.usage.input_tokens': 10,
    'gen_ai.usage.cache_read.input_tokens': 7,
    'gen_ai.usage.output_tokens': 2,
  };
  const { conversations, notes } = await open(
    otlp({
      ...chat([ASKED], { role: 'assistant', parts }),
      ...usage,
      'anthropic.message.stop_reason': 'pause_turn',
    }),
  );
  expect(historyOf(conversations[0]).messages[1].content).toEqual([
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_fetch', input: {} },
    { type: 'web_fetch_tool_result', tool_use_id: 'srvtoolu_1', content: { type: 'web_fetch_result' } },
  ]);
  expect(conversations[0].tree.exchanges[0].response).toMatchObject({
    stop_reason: 'pause_turn',
    usage: { input_tokens: 3, cache_read_input_tokens: 7 },
  });
  expect(notes.join()).toContain('`redacted_thinking`');
});

test("spans of a thread join by their call's id, each in a trace of its own, and a failed tool marks its result", async () => {
  const spans = [LOOP[0], TOOL_SPAN, chat([ANSWERED])].map((attributes, i) => ({
    name: 'n',
    traceId: `t${i}`,
    attributes,
    status: { code: i === 1 ? 2 : 1 },
  }));
  const { messages } = await open(spans);
  expect(messages).toEqual([
    ...HISTORY.slice(0, 2),
    { ...RESULTS, content: [{ ...RESULTS.content[0], is_error: true }] },
  ]);
});

test('spans without content say how to capture it', async () => {
  await expect(open(otlp({ 'gen_ai.operation.name': 'chat' }))).rejects.toThrow('contentMode');
});

test("Zipkin's spans, with their parameters and their error", async () => {
  const [first, second] = LOOP.map((tags, i) => ({
    traceId: 't',
    id: `s${i}`,
    name: 'n',
    timestamp: 1.7e15 + i,
    tags,
  }));
  const invocation = { thinking: { type: 'adaptive' }, tool_choice: { type: 'any' }, verbose: true };
  const tags = {
    ...second.tags,
    'llm.invocation_parameters': stringifyJson(invocation),
    'otel.status_code': 'ERROR',
    error: 'Overloaded',
  };
  const { conversations, messages, notes } = await open([{ ...second, tags }, first]);
  expect(messages).toEqual(HISTORY);
  expect(conversations[0].tree.exchanges[1].failure.message).toBe('Overloaded');
  expect(conversations[0].branches[0].setup.params).toMatchObject({
    thinking: invocation.thinking,
    tool_choice: invocation.tool_choice,
  });
  expect(notes).toContain('Did not carry over: `verbose`.');
});

test("a row of Phoenix's table", async () => {
  const called = {
    'tool_call.id': CALL.id,
    'tool_call.function.name': 'look',
    'tool_call.function.arguments': call.function.arguments,
  };
  const { messages } = await open({
    name: 'n',
    'context.span_id': 's',
    'attributes.openinference.span.kind': 'LLM',
    'attributes.llm.input_messages': [
      { 'message.role': 'user', 'message.content': QUESTION.content },
      { 'message.role': 'assistant', 'message.tool_calls': [called] },
      { 'message.role': 'tool', 'message.tool_call_id': CALL.id, 'message.content': OUTPUT },
    ],
  });
  expect(messages).toEqual(HISTORY);
});

test("OpenLLMetry's thinking stays in its response", async () => {
  const completion = [
    { role: 'thinking', content: 'Hm' },
    { role: 'assistant', tool_calls: [call] },
  ];
  const { messages } = await open(
    otlp({ 'gen_ai.prompt': stringifyJson([QUESTION]), 'gen_ai.completion': stringifyJson(completion) }),
  );
  expect(messages[1].content).toEqual([{ type: 'thinking', thinking: 'Hm' }, CALL]);
});
