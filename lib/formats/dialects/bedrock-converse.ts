import { textBlock } from '@/lib/protocol/blocks';
import { STREAM_CUT } from '@/lib/protocol/failure';
import {
  asList,
  asNumber,
  asObject,
  asString,
  isList,
  isObject,
  stringifyJson,
  tryParseJson,
} from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { convertedRequest, convertedResponse, present, reportLost, stopReasonFor } from './dialect';
import type { Dialect } from './dialect';

const EVENTS = ['messageStart', 'contentBlockStart', 'contentBlockDelta', 'contentBlockStop', 'messageStop'];
const BLOCK_KINDS = ['toolUse', 'toolResult', 'reasoningContent', 'cachePoint'];

/** A Converse block is an object with one key, which names its kind. */
function blockOf(block: Json, onLoss: OnLoss): Json | undefined {
  const [kind = '', value = null] = Object.entries(asObject(block)).find(([, item]) => item != null) ?? [];
  const fields = asObject(value);
  const data = asObject(fields.source).bytes;
  switch (kind) {
    case 'text':
      return textBlock(asString(value));
    case 'json':
      return textBlock(stringifyJson(value));
    case 'toolUse':
      return { type: 'tool_use', id: fields.toolUseId, name: fields.name, input: fields.input };
    case 'toolResult':
      return present({
        type: 'tool_result',
        tool_use_id: fields.toolUseId,
        content: contentOf(fields.content, onLoss),
        is_error: fields.status === 'error' || undefined,
      });
    case 'reasoningContent': {
      const { text, signature } = asObject(fields.reasoningText);
      if (fields.redactedContent) return { type: 'redacted_thinking', data: fields.redactedContent };
      return present({ type: 'thinking', thinking: text, signature });
    }
    case 'citationsContent':
      onLoss('citations');
      return textBlock(
        asList(fields.content)
          .map((part) => asString(asObject(part).text))
          .join(''),
      );
    default:
  }
  if (typeof data === 'string' && (kind === 'image' || fields.format === 'pdf')) {
    const media_type = kind === 'image' ? `image/${asString(fields.format)}` : 'application/pdf';
    return present({ type: kind, source: { type: 'base64', media_type, data }, title: fields.name });
  }
  onLoss(`\`${kind}\` blocks`);
  return undefined;
}

/** A `cachePoint` follows what it marks, in content and in tools alike. */
function convertList(list: Json | undefined, convert: (item: Json) => Json | undefined): Json[] {
  const converted: Json[] = [];
  for (const item of asList(list)) {
    const { cachePoint } = asObject(item);
    const marked = cachePoint ? converted.pop() : undefined;
    const cache_control = present({ type: 'ephemeral', ttl: asObject(cachePoint).ttl });
    const next = marked ? { ...asObject(marked), cache_control } : convert(item);
    if (next !== undefined) converted.push(next);
  }
  return converted;
}

const contentOf = (content: Json | undefined, onLoss: OnLoss): Json[] =>
  convertList(content, (block) => blockOf(block, onLoss));

function toolOf(tool: Json, onLoss: OnLoss): Json | undefined {
  const { toolSpec, ...rest } = asObject(tool);
  reportLost(rest, onLoss);
  if (!isObject(toolSpec)) return undefined;
  const { inputSchema, ...fields } = toolSpec;
  return { ...fields, input_schema: asObject(inputSchema).json };
}

function request(body: JsonObject, onLoss: OnLoss): JsonObject {
  const { modelId, messages, system, toolConfig, inferenceConfig, additionalModelRequestFields, ...rest } =
    body;
  const { maxTokens, temperature, topP, stopSequences } = asObject(inferenceConfig);
  const { tools, toolChoice } = asObject(toolConfig);
  const [choice] = Object.entries(asObject(toolChoice));
  reportLost(rest, onLoss);
  return convertedRequest(
    {
      model: modelId,
      max_tokens: maxTokens,
      temperature,
      top_p: topP,
      stop_sequences: stopSequences,
      ...asObject(additionalModelRequestFields),
      system: asList(system).length > 0 ? contentOf(system, onLoss) : undefined,
      tools: isList(tools) ? convertList(tools, (tool) => toolOf(tool, onLoss)) : undefined,
      tool_choice: choice && { type: choice[0], ...asObject(choice[1]) },
      messages: asList(messages)
        .map(asObject)
        .map(({ role, content }) => ({ role, content: contentOf(content, onLoss) })),
    },
    onLoss,
  );
}

function response({ output, stopReason, usage }: JsonObject, onLoss: OnLoss): JsonObject {
  const content = contentOf(asObject(asObject(output).message).content, onLoss);
  const counts = asObject(usage);
  return convertedResponse({
    content,
    stop_reason: stopReasonFor(stopReason, content),
    usage:
      usage &&
      present({
        input_tokens: counts.inputTokens,
        output_tokens: counts.outputTokens,
        cache_read_input_tokens: counts.cacheReadInputTokens,
        cache_creation_input_tokens: counts.cacheWriteInputTokens,
      }),
  });
}

function stream(events: readonly JsonObject[], onLoss: OnLoss): ReturnType<Dialect['stream']> {
  const blocks = new Map<number, { call?: JsonObject; reasoning?: JsonObject; text: string }>();
  let ending: JsonObject = {};
  for (const event of events) {
    ending = { ...ending, ...asObject(event.messageStop ?? event.metadata) };
    const { contentBlockIndex, start, delta } = asObject(event.contentBlockStart ?? event.contentBlockDelta);
    const { text, toolUse, reasoningContent, ...rest } = asObject(start ?? delta);
    reportLost(rest, onLoss);
    if ((text ?? toolUse ?? reasoningContent) === undefined) continue;
    const block = blocks.get(asNumber(contentBlockIndex)) ?? { text: '' };
    blocks.set(asNumber(contentBlockIndex), block);
    block.text += asString(text ?? asObject(toolUse).input ?? asObject(reasoningContent).text);
    if (toolUse) block.call = { ...block.call, ...asObject(toolUse) };
    if (reasoningContent) block.reasoning = { ...block.reasoning, ...asObject(reasoningContent) };
  }
  const content = [...blocks.values()].map(({ call, reasoning, text }): Json => {
    if (call) return { toolUse: { ...call, input: text ? (tryParseJson(text) ?? text) : {} } };
    return reasoning
      ? { reasoningContent: { ...reasoning, reasoningText: { ...reasoning, text } } }
      : { text };
  });
  return {
    response: response({ ...ending, output: { message: { content } } }, onLoss),
    ...(ending.stopReason === undefined && { failure: STREAM_CUT }),
  };
}

const hasConverseBlock = (message: Json): boolean =>
  asList(asObject(message).content)
    .map(asObject)
    .some((block) => !('type' in block) && BLOCK_KINDS.some((kind) => kind in block));

const hasUntypedBlocks = (message: Json): boolean => {
  const { content } = asObject(message);
  return isList(content) && content.every((block) => !('type' in asObject(block)));
};

export const bedrockConverse: Dialect = {
  name: 'Bedrock Converse',
  endpoint: /\/converse(?:-stream)?$/,
  isRequest: ({ model, messages, modelId, toolConfig, inferenceConfig }) =>
    isList(messages) &&
    model === undefined &&
    ((toolConfig ?? inferenceConfig) !== undefined ||
      (modelId !== undefined && messages.every(hasUntypedBlocks)) ||
      messages.some(hasConverseBlock)),
  isResponse: (body) => isObject(asObject(body.output).message) && 'stopReason' in body,
  isEvent: (event) =>
    EVENTS.some((name) => name in event) || 'latencyMs' in asObject(asObject(event.metadata).metrics),
  opensResponse: (event) => 'messageStart' in event,
  request,
  response,
  stream,
};
