import { contentBlocks, serverResultType, textBlock, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isList, isObject, textOrJson, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import {
  blockFromOpenAi,
  callFromOpenAi,
  sourceOfUrl,
  toolFromOpenAi,
  type OnLoss,
} from '@/lib/protocol/openai';
import { present } from '../dialects/dialect';
import { isResponsesItem, messagesOfItems } from '../dialects/openai-responses';
import { checkValue } from '../limits';

const ROLES = new Map([
  ['human', 'user'],
  ['tool', 'user'],
  ['function', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['developer', 'system'],
]);

/** Tracers keep structured values as JSON in a string. */
export function unpack(value: Json | undefined): Json | undefined {
  const unpacked =
    typeof value === 'string' && /^\s*[[{"]/.test(value) ? (tryParseJson(value) ?? value) : value;
  checkValue(unpacked);
  return unpacked;
}

const isBlockList = (value: Json | undefined): value is readonly Json[] =>
  isList(value) &&
  value.length > 0 &&
  value.every((item) =>
    /^(?:text|image|document|search_result|(?:redacted_)?thinking|\w*tool_(?:use|result))$/.test(
      typeOf(item),
    ),
  );

/** What a tool gave back, as the `content` of a `tool_result`. */
export function resultContent(output: Json | undefined): Json {
  const blocks = isObject(output) ? output.content : output;
  if (isList(blocks) && (blocks.length === 0 || isBlockList(blocks))) return blocks;
  return output == null ? '' : textOrJson(output);
}

/** Converts messages in whichever convention a tracer chose: GenAI, OpenInference, LangChain, OpenAI or Anthropic. */
export class LoggedMessages {
  /** By id. The GenAI convention does not tell a server tool's calls and results from a client's. */
  readonly #serverCalls = new Map<Json | undefined, JsonObject>();

  /** The ids of calls whose tool spans failed. A result in a GenAI message has no `is_error`. */
  readonly failedCalls = new Set<Json | undefined>();

  constructor(readonly onLoss: OnLoss) {}

  read(logged: readonly Json[]): Json[] {
    if (logged.some(isResponsesItem)) return messagesOfItems(logged, this.onLoss);
    return logged.map((message) => this.#message(asObject(message)));
  }

  blocks(content: Json | undefined): Json[] {
    const unpacked = typeof content === 'string' && isBlockList(unpack(content)) ? unpack(content) : content;
    if (isObject(unpacked)) return [textBlock(textOrJson(unpacked))];
    return unpacked ? contentBlocks(unpacked).flatMap((part) => this.#block(part)) : [];
  }

  #message(logged: JsonObject): Json {
    const fields = asObject(logged.message ?? logged.kwargs ?? logged);
    const said = asString(fields.role ?? fields.type) || 'assistant';
    const role = ROLES.get(said) ?? said;
    const { tool_calls: more, tool_call_id: id } = {
      ...asObject(fields.additional_kwargs),
      ...present(fields),
    };
    const content = fields.parts ?? fields.contents ?? fields.content;
    if (
      (id !== undefined || said === 'tool') &&
      !fields.parts &&
      !/^tool[-_]result$/.test(typeOf(asList(content)[0]))
    ) {
      const result = { type: 'tool_result', tool_use_id: id ?? fields.id, content: resultContent(content) };
      return {
        role: 'user',
        content: [present({ ...result, is_error: fields.status === 'error' || undefined })],
      };
    }
    // OpenLLMetry gives thinking a role of its own.
    if (said === 'thinking')
      return { role: 'assistant', content: [{ type: 'thinking', thinking: asString(content) }] };
    const blocks = this.blocks(content);
    const ids = new Set(blocks.map((block) => asObject(block).id));
    const calls = asList(unpack(more))
      .map(callOf)
      .filter((call) => !call.id || !ids.has(call.id));
    return { role, content: [...blocks, ...calls] };
  }

  #block(logged: Json): Json[] {
    if (typeof logged === 'string') return [textBlock(logged)];
    const part = asObject(asObject(logged).message_content ?? logged);
    const type = typeOf(part);
    switch (type) {
      case 'text':
        return [part.text === undefined ? textBlock(asString(part.content)) : part];
      case 'reasoning':
        return [{ type: 'thinking', thinking: asString(part.content ?? part.text) }];
      case 'tool_call':
      case 'tool-call':
      case 'server_tool_call':
        return [this.#call(part)];
      case 'tool_call_response':
      case 'tool-result':
      case 'server_tool_call_response':
        return [this.#result(part)];
      case 'blob':
        return [attachment(part, { type: 'base64', media_type: part.mime_type, data: part.content })];
      case 'uri':
        return [attachment(part, sourceOfUrl(asString(part.uri)))];
      case 'image': {
        const { url } = asObject(asObject(part.image).image);
        return [url ? attachment({ modality: type }, sourceOfUrl(asString(url))) : part];
      }
      default:
        if (!type.startsWith('anthropic_')) return [blockFromOpenAi(part)];
        this.onLoss(`\`${type.replace('anthropic_', '')}\` blocks, whose content the SDK does not trace`);
        return [];
    }
  }

  #call(part: JsonObject): Json {
    const { anthropic_toolset_name: toolset_name, anthropic_mcp_server_name: server_name } = part;
    const call = present({ ...callOf(part), toolset_name, server_name });
    const onServer = part.type === 'server_tool_call' || asString(call.id).startsWith('srvtoolu_');
    if (!onServer && !server_name) return call;
    const serverCall = { ...call, type: server_name ? 'mcp_tool_use' : 'server_tool_use' };
    this.#serverCalls.set(call.id, serverCall);
    return serverCall;
  }

  #result(part: JsonObject): Json {
    const id = part.id ?? part.toolCallId;
    const output =
      part.response ??
      part.result ??
      part.server_tool_call_response ??
      asObject(part.output).value ??
      part.output;
    const call = this.#serverCalls.get(id);
    const is_error = this.failedCalls.has(id) || undefined;
    if (!call)
      return present({ type: 'tool_result', tool_use_id: id, content: resultContent(output), is_error });
    // The SDK wraps every result in a list, also those that the API gives as one object.
    const [first] = asList(output);
    const isOne =
      typeOf(first).endsWith('_error') || (call.type !== 'mcp_tool_use' && call.name !== 'web_search');
    return { type: serverResultType(call), tool_use_id: id, content: isOne ? (first ?? output) : output };
  }
}

const attachment = ({ modality }: JsonObject, source: JsonObject): Json => ({
  type: modality === 'image' ? 'image' : 'document',
  source,
});

function callOf(logged: Json): JsonObject {
  const call = asObject(asObject(logged).tool_call ?? logged);
  const { name, toolName, arguments: text, args, input } = { ...call, ...asObject(call.function) };
  return callFromOpenAi({
    id: call.id ?? call.toolCallId,
    name: name ?? toolName,
    arguments: text ?? args ?? input,
  });
}

export function toolOfLogged(logged: Json): Json {
  const {
    inputSchema,
    parameters = inputSchema,
    input_schema,
    ...rest
  } = asObject(unpack(asObject(asObject(logged).tool).json_schema ?? logged));
  return toolFromOpenAi(
    present({ ...rest, parameters: unpack(parameters), input_schema: unpack(input_schema) }),
  );
}
