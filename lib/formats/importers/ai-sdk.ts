import { contentBlocks, partOf, textBlock, textOf, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isList, isObject, textOrJson, tryParseJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { present } from '../dialects/dialect';
import type { Reader } from '../importer';
import { Session, Sessions } from '../session';
import {
  callBlock,
  fileBlocks,
  unknownPart,
  resultBlock,
  serverResultBlock,
  thinkingBlock,
} from '../stored-parts';
import { timeOf } from '../time';

const anthropicOptionsOf = (part: JsonObject): JsonObject =>
  asObject(asObject(part.providerOptions ?? part.providerMetadata ?? part.callProviderMetadata).anthropic);

/** The SDK respells the fields of a server tool's result, and nothing else in it. */
function inSnakeCase(value: Json | undefined): Json | undefined {
  if (isList(value)) return value.map((item) => inSnakeCase(item) ?? null);
  if (!isObject(value)) return value;
  const respelt = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [respelt(key), inSnakeCase(item)]));
}

/** Converts the parts of one message. */
class Parts {
  readonly #serverCalls = new Map<Json | undefined, JsonObject>();

  constructor(
    readonly role: Json | undefined,
    readonly onLoss: OnLoss,
  ) {}

  blocksOf(stored: Json): Json[] {
    const part = asObject(stored);
    const { cacheControl, cache_control = cacheControl } = anthropicOptionsOf(part);
    return this.#convert(part).map((block) =>
      cache_control ? { ...asObject(block), cache_control } : block,
    );
  }

  #convert(part: JsonObject): Json[] {
    const type = typeOf(part);
    const { signature = part.signature, redactedData } = anthropicOptionsOf(part);
    switch (type) {
      case 'text':
        return [textBlock(asString(part.text))];
      case 'reasoning':
      case 'redacted-reasoning': {
        const data = redactedData ?? part.data;
        return [data ? { type: 'redacted_thinking', data } : thinkingBlock(part.text, signature)];
      }
      case 'tool-call':
        return [this.#call(part)];
      case 'tool-result':
        return [this.#result(part)];
      default:
    }
    if (!/^(?:image|file|media)(?:-data|-url)?$/.test(type)) return unknownPart(part, type, this.onLoss);
    return fileBlocks(
      asString(part.mediaType ?? part.mimeType) || type,
      part.image ?? part.data ?? part.url,
      this.onLoss,
    );
  }

  #call(part: JsonObject): Json {
    const call = callBlock(part.toolCallId, part.toolName, part.input ?? part.args);
    if (!part.providerExecuted) return call;
    const { serverName: server_name } = anthropicOptionsOf(part);
    // The SDK gives the code execution tool's members one name, and puts their own in the input.
    const { type: member, ...input } = asObject(call.input);
    const serverCall = present({
      ...call,
      ...(asString(member).endsWith('_code_execution') && { name: member, input }),
      type: server_name ? 'mcp_tool_use' : 'server_tool_use',
      server_name,
    });
    this.#serverCalls.set(call.id, serverCall);
    return serverCall;
  }

  /** Version 4 and a provider's responses have `result`. Prompts since have `output`, which says its kind. */
  #result({ toolCallId, toolName, result, isError, output }: JsonObject): Json {
    const isWrapped = typeOf(output) === 'execution-denied' || 'value' in asObject(output);
    const { type, value, reason }: JsonObject = isWrapped ? asObject(output) : { value: output ?? result };
    if (this.role === 'assistant') {
      const call = this.#serverCalls.get(toolCallId) ?? { id: toolCallId, name: toolName };
      const content = typeof value === 'string' ? (tryParseJson(value) ?? value) : value;
      return serverResultBlock(call, inSnakeCase(content));
    }
    const failed = isError === true || /^(?:error-|execution-denied)/.test(asString(type));
    if (type === 'content')
      return resultBlock(
        toolCallId,
        asList(value).flatMap((part) => this.blocksOf(part)),
      );
    return resultBlock(
      toolCallId,
      textOrJson(type === 'execution-denied' ? (reason ?? type) : value),
      failed,
    );
  }
}

/** A `ModelMessage` as the Messages API has it, but that a message of results keeps the role `tool`. */
export function convertModelMessage(message: JsonObject, onLoss: OnLoss): JsonObject {
  const { role, content } = message;
  const { cacheControl, cache_control = cacheControl } = anthropicOptionsOf(message);
  if (typeof content === 'string' && !cache_control) return { role, content };
  const parts = new Parts(role, onLoss);
  const blocks = contentBlocks(content).flatMap((part) => parts.blocksOf(part));
  const last = blocks.at(-1);
  return {
    role,
    content: last && cache_control ? blocks.with(-1, { ...asObject(last), cache_control }) : blocks,
  };
}

/** A `UIMessage` keeps a call and its result in one part. Version 4 calls that part an invocation. */
function toolPartsOf(part: JsonObject): { call: JsonObject; result?: JsonObject } {
  const {
    state,
    toolCallId,
    toolName = typeOf(part).slice('tool-'.length),
    ...tool
  } = asObject(part.toolInvocation ?? part);
  const call = { ...tool, type: 'tool-call', toolCallId, toolName, input: tool.input ?? tool.rawInput };
  const output = new Map<Json | undefined, JsonObject>([
    ['result', { type: 'json', value: tool.result }],
    ['output-available', { type: 'json', value: tool.output }],
    ['output-error', { type: 'error-text', value: tool.errorText }],
    ['output-denied', { type: 'execution-denied', reason: asObject(tool.approval).reason }],
  ]).get(state);
  return { call, result: output && { type: 'tool-result', toolCallId, toolName, output } };
}

/** One `UIMessage` of the assistant's holds a whole loop, each request opened by a `step-start`. */
function modelMessagesOf({ role, parts, content, toolInvocations }: JsonObject): JsonObject[] {
  const invocations = asList(toolInvocations).map((toolInvocation) => ({ toolInvocation }));
  const steps: { said: Json[]; results: Json[] }[] = [];
  for (const part of asList(parts ?? [...invocations, { type: 'text', text: content }]).map(asObject)) {
    const isTool = part.toolCallId !== undefined || part.toolInvocation !== undefined;
    const last = steps.at(-1);
    // Without markers, text that follows a result can only be the next response.
    const isNext = part.type === 'step-start' || (!parts && !isTool && last?.results.length);
    const step = last && !isNext ? last : { said: [], results: [] };
    if (step !== last) steps.push(step);
    if (isTool) {
      const { call, result } = toolPartsOf(part);
      step.said.push(call);
      if (result) (call.providerExecuted ? step.said : step.results).push(result);
    } else if (part.type === 'reasoning' && part.details) {
      step.said.push(...asList(part.details).map((detail) => ({ ...asObject(detail), type: 'reasoning' })));
    } else if (part.type !== 'step-start' && (part.type !== 'text' || part.text)) step.said.push(part);
  }
  return steps.flatMap(({ said, results }) => [
    { role, content: said },
    { role: 'tool', content: results },
  ]);
}

function addMessage(session: Session, stored: JsonObject, line: number | undefined): void {
  const stamp = {
    at: timeOf(stored.createdAt),
    line,
    fields: { id: stored.id || null, metadata: stored.metadata },
  };
  const isUi = isList(stored.parts ?? stored.toolInvocations);
  for (const message of isUi ? modelMessagesOf(stored) : [stored]) {
    const { role, content = [] } = convertModelMessage(message, session.onLoss);
    const blocks = contentBlocks(content);
    if (role === 'system') session.addSystem(textOf(content), stamp);
    else if (role === 'user') session.addPrompt(content, stamp);
    else if (role === 'assistant') {
      if (blocks.length > 0) session.addTurn({ ...stamp, content: blocks });
    } else if (role === 'tool' && blocks.every((block) => partOf(block) === 'client-result')) {
      for (const block of blocks) session.addResult(block, stamp);
    } else session.omitRole(role);
  }
}

/** A list of the AI SDK's `ModelMessage` or `UIMessage`, bare or with the other arguments of `generateText`. */
export default (): Reader => {
  const sessions = new Sessions<Session>();
  return {
    read({ value, file, line }) {
      const { messages = [value], system, model, ...others } = value;
      const open = value.messages ? undefined : sessions.openIn(file);
      const session = open ?? sessions.add(new Session(file, 'AI SDK messages'));
      file.note('The AI SDK’s messages do not hold the tool definitions.');
      session.configure({ system, model: asString(asObject(model).modelId ?? model) || null });
      if (value.messages) for (const key of Object.keys(others)) session.onLoss(`\`${key.slice(0, 40)}\``);
      for (const message of asList(messages)) addMessage(session, asObject(message), line);
    },
    end: () => sessions.end(),
  };
};
