import { historyOf } from '@/lib/conversation/history';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { readConversations, type Trace } from './read';

export const asLines = (values: readonly Json[]): string =>
  values.map((value) => `${stringifyJson(value)}\n`).join('');

/** Opens each argument as a file: text and bytes as they are, anything else as JSON. */
export async function open(
  ...files: readonly (Json | Uint8Array<ArrayBuffer>)[]
): Promise<Trace & { messages: readonly Json[] }> {
  const inputs = files.map((file, index) => ({
    name: `file-${index}`,
    blob: new Blob([typeof file === 'string' || file instanceof Uint8Array ? file : stringifyJson(file)]),
  }));
  const trace = await readConversations(inputs);
  return {
    ...trace,
    messages: trace.conversations.slice(0, 1).flatMap((first) => historyOf(first).messages),
  };
}

export const QUESTION = { role: 'user', content: "What's in 京都?" };
export const CALL = { type: 'tool_use', id: 'toolu_1', name: 'look', input: { id: 12345678901234567890n } };
export const CALLING = { role: 'assistant', content: [CALL] };
export const RESULTS = {
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'A\n"B"' }],
};
export const REQUEST = { model: 'claude-x', max_tokens: 9, messages: [QUESTION, CALLING, RESULTS] };
export const FIRST_REQUEST = { ...REQUEST, messages: [QUESTION] };
export const RESPONSE = {
  id: 'msg_1',
  type: 'message',
  ...CALLING,
  stop_reason: 'tool_use',
  usage: { input_tokens: 3 },
};

export const EVENTS = [
  { type: 'message_start', message: { ...RESPONSE, content: [], stop_reason: null } },
  { type: 'content_block_start', index: 0, content_block: { ...CALL, input: {} } },
  {
    type: 'content_block_delta',
    index: 0,
    delta: { type: 'input_json_delta', partial_json: stringifyJson(CALL.input) },
  },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
  { type: 'message_stop' },
];
export const SSE = EVENTS.map((event) => `event: ${event.type}\ndata: ${stringifyJson(event)}\n\n`).join('');
