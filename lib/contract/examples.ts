import { textBlock } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';

// The parts from which each rule builds its small example.

const message =
  (role: string) =>
  (...blocks: Json[]): JsonObject => ({
    role,
    content: blocks.map((block) => (typeof block === 'string' ? textBlock(block) : block)),
  });

export const user = message('user');
export const assistant = message('assistant');

export const QUESTION: JsonObject = { role: 'user', content: 'What is the weather in Oslo?' };

export const call = (fields?: JsonObject): JsonObject => ({
  type: 'tool_use',
  id: 'toolu_01',
  name: 'get_weather',
  input: { city: 'Oslo' },
  ...fields,
});

export const result = (fields?: JsonObject): JsonObject => ({
  type: 'tool_result',
  tool_use_id: 'toolu_01',
  content: '4 °C, rain',
  ...fields,
});

export const serverCall = (fields?: JsonObject): JsonObject =>
  call({
    type: 'server_tool_use',
    id: 'srvtoolu_01',
    name: 'web_search',
    input: { query: 'Oslo' },
    ...fields,
  });

export const SEARCH_RESULT: JsonObject = {
  type: 'web_search_tool_result',
  tool_use_id: 'srvtoolu_01',
  content: [],
};
export const THINKING: JsonObject = {
  type: 'thinking',
  thinking: 'I need the forecast.',
  signature: 'EqQBCkYI',
};
export const IMAGE: JsonObject = {
  type: 'image',
  source: { type: 'url', url: 'https://example.com/map.png' },
};

export const schema = (fields?: JsonObject): JsonObject => ({
  type: 'object',
  properties: { city: { type: 'string' } },
  required: ['city'],
  ...fields,
});

export const tool = (fields?: JsonObject): JsonObject => ({
  name: 'get_weather',
  description: 'Gives the present temperature and conditions in a city.',
  input_schema: schema(),
  ...fields,
});

export const WEB_SEARCH: JsonObject = { type: 'web_search_20250305', name: 'web_search' };
export const CODE_EXECUTION: JsonObject = { type: 'code_execution_20260120', name: 'code_execution' };
export const FROM_CODE: JsonObject = { caller: { type: 'code_execution_20260120', tool_id: 'srvtoolu_01' } };

/** The question, one assistant message and the user message after it. */
export const exchange = (turn: Json[], following: Json[]): JsonObject => ({
  messages: [QUESTION, assistant(...turn), user(...following)],
});

/** A whole request around a rule's example. */
export const exampleBody = (example: JsonObject): JsonObject => ({
  model: 'claude-sonnet-4-6',
  max_tokens: 4096,
  tools: [tool()],
  messages: [QUESTION],
  ...example,
});
