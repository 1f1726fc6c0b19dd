import type {
  BetaMessageParam,
  BetaTool,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Block, BlockType } from '@/lib/protocol/blocks';
import { asObject, isList, type Json, type JsonObject } from '@/lib/protocol/json';
import { hasOpenAiShape, isOpenAiTool } from '@/lib/protocol/openai';
import { isCustomTool } from '@/lib/protocol/tools';
import { remove } from '../edits';
import { QUESTION } from '../examples';
import { blockPath, dotted, messagePath, type Path } from '../path';
import { listed } from '../phrases';
import type { Site } from '../rounds';
import type { RuleFinding, Rule } from '../rule';

/** Takes every key of `Shape`, so that one added to the SDK is a type error here. */
const keysOf = <Shape>(keys: Record<keyof Shape, 1>): ReadonlySet<string> => new Set(Object.keys(keys));
const blockKeys = <Type extends BlockType>(keys: Record<keyof Block<Type>, 1>): ReadonlySet<string> =>
  keysOf(keys);

// prettier-ignore
export const REQUEST_KEYS = keysOf<MessageCreateParamsBase & Record<'temperature' | 'top_p' | 'top_k' | 'anthropic_beta' | 'anthropic_version', unknown>>({
  model: 1, max_tokens: 1, messages: 1, system: 1, tools: 1, tool_choice: 1, thinking: 1, stream: 1, metadata: 1,
  stop_sequences: 1, cache_control: 1, container: 1, output_config: 1, output_format: 1, service_tier: 1, speed: 1,
  temperature: 1, top_p: 1, top_k: 1, billing_policy: 1, compaction: 1, context_management: 1, diagnostics: 1,
  fallback_credit_token: 1, fallbacks: 1, inference_geo: 1, mcp_servers: 1, resumption: 1, thread: 1,
  server_timeout_minutes: 1, betas: 1, user_profile_id: 1, workspace_id: 1, anthropic_beta: 1, anthropic_version: 1,
});
// prettier-ignore
export const TOOL_KEYS = keysOf<BetaTool>({
  type: 1, name: 1, description: 1, input_schema: 1, input_examples: 1, strict: 1, defer_loading: 1,
  allowed_callers: 1, cache_control: 1, eager_input_streaming: 1,
});
const MESSAGE_KEYS = keysOf<Pick<BetaMessageParam, 'role' | 'content'>>({ role: 1, content: 1 });
const TEXT_KEYS = blockKeys<'text'>({ type: 1, text: 1, citations: 1, cache_control: 1 });
const CALL_KEYS = blockKeys<'tool_use'>({
  type: 1,
  id: 1,
  name: 1,
  input: 1,
  caller: 1,
  toolset_name: 1,
  cache_control: 1,
});
// prettier-ignore
const RESULT_KEYS = blockKeys<'tool_result'>({
  type: 1, tool_use_id: 1, content: 1, is_error: 1, status: 1, toolset_name: 1, cache_control: 1,
});

function hasExtra(value: JsonObject, known: ReadonlySet<string>): boolean {
  for (const key in value) if (!known.has(key) && value[key] !== undefined) return true;
  return false;
}

/** `refused` are the keys that are known to be refused here. Any other may just be new. */
function extra(
  value: JsonObject,
  path: Path,
  known: ReadonlySet<string>,
  refused: readonly string[] = [],
): RuleFinding {
  const keys = Object.keys(value).filter((key) => !known.has(key) && value[key] !== undefined);
  const stray = keys.find((key) => refused.includes(key));
  const paths = keys.map((key) => [...path, key]);
  const first = [...path, stray ?? keys[0] ?? ''];
  return {
    path: first,
    severity: stray ? 'error' : 'warning',
    message: stray
      ? `The API takes no ${listed(keys)} here.`
      : `Loopstep knows no ${listed(keys)} here. The API refuses a field that it does not know.`,
    apiError: `${dotted(first)}: Extra inputs are not permitted`,
    fix: () => ({ title: `Remove ${listed(keys)}`, edits: paths.map(remove), dropped: paths.map(dotted) }),
  };
}

const inBlock =
  (known: ReadonlySet<string>, refused: readonly string[]) =>
  (site: Site): RuleFinding | false =>
    hasExtra(site.block, known) && extra(site.block, blockPath(site), known, refused);

const inResult = inBlock(RESULT_KEYS, ['tool_call_id']);

function inResultText(site: Site, value: Json, index: number): RuleFinding | false {
  const block = asObject(value);
  return (
    block.type === 'text' &&
    hasExtra(block, TEXT_KEYS) &&
    extra(block, blockPath(site, 'content', index), TEXT_KEYS, ['id'])
  );
}

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'error',
  summary:
    'The API refuses fields that it does not know. Only known strays are errors, since a field may be new.',
  cause:
    'A whole response was appended in place of its `role` and `content`, or your own bookkeeping fields were not taken off.',
  wording: ['Extra inputs are not permitted'],
  example: {
    messages: [QUESTION, { id: 'msg_01', type: 'message', role: 'assistant', content: 'Rain.' }, QUESTION],
  },

  request: ({ params }) => hasExtra(params, REQUEST_KEYS) && extra(params, [], REQUEST_KEYS),

  tool(definition, path) {
    const tool = asObject(definition);
    const isPlain = isCustomTool(tool) && !isOpenAiTool(tool) && tool.input_schema !== undefined;
    return isPlain && hasExtra(tool, TOOL_KEYS) && extra(tool, path, TOOL_KEYS);
  },

  message(entry) {
    const message = asObject(entry.message);
    if ((entry.role !== 'user' && entry.role !== 'assistant') || !hasExtra(message, MESSAGE_KEYS))
      return undefined;
    const isOpenAi = hasOpenAiShape(message) || message.tool_calls === null;
    return !isOpenAi && extra(message, messagePath(entry), MESSAGE_KEYS, ['id']);
  },

  result: (site) =>
    isList(site.block.content) && site.block.content.map((block, index) => inResultText(site, block, index)),

  block: {
    text: inBlock(TEXT_KEYS, ['id']),
    tool_use: inBlock(CALL_KEYS, []),
    tool_result: (site) => site.block.tool_use_id !== undefined && inResult(site),
  },
};
