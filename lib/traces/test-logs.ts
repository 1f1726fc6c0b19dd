import type { Json, JsonObject } from '@/lib/protocol/json';

const QUESTION = { role: 'user', content: 'Where is my order?' };
const CALL = { role: 'assistant', content: [{ type: 'tool_use', id: 'toolu_1', name: 'track', input: {} }] };
const resultOf = (is_error: boolean): Json => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'Lost.', is_error }],
});
const MODEL = 'claude-sonnet-4-6';

const line = (second: number, messages: Json[], status_code: number, body: JsonObject): string =>
  JSON.stringify({
    request: { timestamp: 1.8e9 + second, body: { model: MODEL, max_tokens: 99, messages } },
    response: { timestamp: 1.8e9 + second + 1, status_code, body },
  });

const response = (id: string, turn: JsonObject, stop_reason: string): JsonObject => ({
  id,
  type: 'message',
  model: MODEL,
  ...turn,
  stop_reason,
  usage: { input_tokens: 1000, output_tokens: 100 },
});

const error = (type: string, message: string): JsonObject => ({ type: 'error', error: { type, message } });

const called = line(0, [QUESTION], 200, response('msg_1', CALL, 'tool_use'));
const done = response(
  'msg_2',
  { role: 'assistant', content: [{ type: 'text', text: 'Sorry.' }] },
  'end_turn',
);
const overloaded = line(2, [QUESTION, CALL, resultOf(false)], 529, error('overloaded_error', 'Overloaded'));
const UNANSWERED =
  'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_1.';

/** Small logs with one fault each. A response costs $0.0045. */
export const LOGS = {
  'failed-call.jsonl': [called, line(2, [QUESTION, CALL, resultOf(true)], 200, done)].join('\n'),
  'overloaded.jsonl': [called, overloaded].join('\n'),
  'refused.jsonl': [
    called,
    line(2, [QUESTION, CALL, QUESTION], 400, error('invalid_request_error', UNANSWERED)),
  ].join('\n'),
  'retried.jsonl': [called, overloaded, line(4, [QUESTION, CALL, resultOf(false)], 200, done)].join('\n'),
  'unsent.json': JSON.stringify({ model: MODEL, max_tokens: 99, messages: [QUESTION] }),
};
