import { appendMessage } from '@/lib/conversation/append';
import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import type { ResultSourceConfig, ToolResult } from '@/lib/conversation/result-source';
import { BLANK_SETUP, newTool, type ToolEntry } from '@/lib/conversation/setup';
import type { Move } from '@/lib/conversation/simulation';
import { textOrJson, type Json, type JsonObject } from '@/lib/protocol/json';

export interface ExampleParts {
  readonly title: string;
  readonly prompt: string;
  readonly tools: readonly ToolEntry[];
  readonly params?: JsonObject;
  readonly betas?: readonly string[];
  /** The simulator's script. Without one it improvises. */
  readonly moves?: readonly Move[];
}

/** A conversation whose first request is ready to be sent. */
export function example({ prompt, moves, ...parts }: ExampleParts): Conversation {
  const conversation = trace(parts, [{ role: 'user', content: prompt }]);
  return moves ? { ...conversation, simulation: { script: { prompt, moves } } } : conversation;
}

/** A conversation with this history, valid or not. */
export function trace(
  { title, tools, params, betas = [] }: Omit<ExampleParts, 'prompt' | 'moves'>,
  messages: readonly Json[],
): Conversation {
  const setup = { ...BLANK_SETUP, params: { ...BLANK_SETUP.params, ...params }, tools, betas };
  return messages.reduce(
    (grown, message) => appendMessage(grown, message),
    newConversation(title, { setup }),
  );
}

/** A definition whose parameters are all required. One given as text is a string with that description. */
export function definition(name: string, description: string, parameters: JsonObject): JsonObject {
  const properties = Object.entries(parameters).map(([key, schema]) => [
    key,
    typeof schema === 'string' ? { type: 'string', description: schema } : schema,
  ]);
  const required = Object.keys(parameters);
  return {
    name,
    description,
    input_schema: { type: 'object', properties: Object.fromEntries(properties) as JsonObject, required },
  };
}

export const returning = (value: Json): ToolResult => ({ content: textOrJson(value) });

/** A mock that gives these outputs, one call after another. */
export function mock(...outputs: ToolResult[]): ResultSourceConfig {
  return { kind: 'rules', rules: [{ replies: outputs.map((output) => ({ kind: 'fixed', output })) }] };
}

export function template(text: string): ResultSourceConfig {
  return { kind: 'rules', rules: [{ replies: [{ kind: 'template', text }] }] };
}

export const webSearch = (): ToolEntry =>
  newTool({ type: 'web_search_20250305', name: 'web_search', max_uses: 5 });
