import type { MessageCountTokensParams } from '@anthropic-ai/sdk/resources/beta/messages';
import { asList, asObject, isObject, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { familyOf, kindOf, labelOf } from '@/lib/protocol/tools';

const COUNTED_FIELDS: readonly (keyof MessageCountTokensParams)[] = [
  'model',
  'messages',
  'system',
  'tools',
  'tool_choice',
  'thinking',
  'output_config',
  'output_format',
  'cache_control',
  'context_management',
  'speed',
];

/** `count_tokens` refuses every server tool but the advisor. */
export const isCountable = (definition: Json): boolean =>
  kindOf(definition) !== 'server' || familyOf(definition) === 'advisor';

/** As much of a request as `count_tokens` takes. */
export function countable(request: JsonObject): JsonObject {
  const body = Object.fromEntries(
    Object.entries(request).filter(([field]) => COUNTED_FIELDS.some((counted) => counted === field)),
  );
  if (asList(body.tools).every(isCountable)) return body;
  // Tool search and code execution are gone, so what they would have found or called is counted as a plain tool.
  const tools = asList(body.tools)
    .filter(isCountable)
    .map((tool) =>
      isObject(tool) ? withFields(tool, { defer_loading: undefined, allowed_callers: undefined }) : tool,
    );
  const { name } = asObject(body.tool_choice);
  const keepsChoice = tools.some((tool) => name === undefined || labelOf(tool) === name);
  return withFields(body, {
    tools: tools.length > 0 ? tools : undefined,
    tool_choice: keepsChoice ? body.tool_choice : undefined,
  });
}
