import { takeMcpTokens, type McpTokens } from '@/lib/protocol/credentials';
import { asObject, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';

/** These describe a tool's input, which may have a field of any name. */
const USER_DATA = new Set(['input_schema', 'input_examples', 'inputSchema', 'parameters', 'schema']);

function withoutTokens(value: Json | undefined): Json | undefined {
  if (isList(value)) return value.map((item) => withoutTokens(item) ?? null);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => key !== 'authorization_token')
      .map(([key, item]) => [key, USER_DATA.has(key) ? item : withoutTokens(item)]),
  );
}

/** Takes every `authorization_token` out of what was typed, a misplaced one too. Those in their place are returned. */
export function takeTypedTokens(typed: JsonObject): { clean: JsonObject; tokens: McpTokens } {
  const filledIn = Object.entries(takeMcpTokens(typed).tokens).filter(([, token]) => token !== '');
  return { clean: asObject(withoutTokens(typed)), tokens: Object.fromEntries(filledIn) };
}
