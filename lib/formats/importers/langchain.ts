import { isBlock, isKnownBlockType, textBlock, textOf, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isList, sameJson, textOrJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import { blockFromOpenAi, callFromOpenAi, type OnLoss } from '@/lib/protocol/openai';
import { present, usageFromTotals } from '../dialects/dialect';
import type { Reader } from '../importer';
import { Session, Sessions, type Point } from '../session';
import {
  callBlock,
  fileBlocks,
  unknownPart,
  resultBlock,
  serverResultBlock,
  thinkingBlock,
} from '../stored-parts';

const ROLES = new Map([
  ['human', 'user'],
  ['user', 'user'],
  ['ai', 'assistant'],
  ['assistant', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

export interface LangChainMessage {
  /** `user`, `assistant`, `system` or `tool`. Any other kind, such as `RemoveMessage`, keeps its name. */
  readonly role: string;
  /** For a tool's message, its one `tool_result`. */
  readonly content: string | readonly Json[];
  readonly id: Json | undefined;
  /** `id`, `model`, `stop_reason` and `usage`. */
  readonly response: JsonObject;
}

/** Reads a message as `dumpd` and `toJSON` write it, as `messages_to_dict` does, or as its plain fields. */
export function readMessage(stored: Json | undefined, onLoss: OnLoss): LangChainMessage {
  const outer = asObject(stored);
  const fields = asObject(outer.kwargs ?? outer.data ?? outer);
  const kind = asString(fields.role ?? asList(outer.id).at(-1) ?? outer.type);
  const role = ROLES.get(kind.replace(/Message(?:Chunk)?$/, '').toLowerCase()) ?? kind;
  const said = isList(fields.content) ? blocksOf(fields.content, onLoss) : textOrJson(fields.content ?? '');
  const message = { role, id: fields.id, content: said, response: {} };
  if (role === 'assistant')
    return { ...message, content: withCalls(said, fields), response: responseOf(fields) };
  if (role !== 'tool') return message;
  if (fields.artifact != null) onLoss('the `artifact` of a tool’s message, which the model does not see');
  const isData = asList(fields.content).some((item) => typeof item !== 'string' && !typeOf(item));
  const output = isData ? textOrJson(fields.content) : said;
  return {
    ...message,
    content: [resultBlock(fields.tool_call_id ?? fields.name, output, fields.status === 'error')],
  };
}

/** A provider's own blocks, or LangChain's standard ones. */
function blocksOf(content: readonly Json[], onLoss: OnLoss): Json[] {
  const serverCalls = new Map<Json | undefined, JsonObject>();
  return content.flatMap((item): Json[] => {
    if (typeof item === 'string') return [textBlock(item)];
    // Streaming leaves these on a block.
    const { index, partial_json, ...part } = asObject(item);
    const type = typeOf(part);
    switch (type) {
      case '':
      case 'input_json_delta':
        return [];
      case 'text':
        return [
          present({
            ...textBlock(asString(part.text)),
            citations: part.citations,
            cache_control: part.cache_control,
          }),
        ];
      case 'reasoning':
        return [thinkingBlock(part.reasoning, part.signature ?? asObject(part.extras).signature)];
      case 'tool_use':
        return [{ ...part, input: callBlock(part.id, part.name, partial_json || part.input).input }];
      case 'tool_call':
      case 'invalid_tool_call':
        return [callBlock(part.id, part.name, part.args)];
      case 'function_call':
        return [callFromOpenAi(part)];
      case 'server_tool_call': {
        const call = { ...callBlock(part.id, part.name, part.args), type: 'server_tool_use' };
        serverCalls.set(part.id, call);
        return [call];
      }
      case 'server_tool_result':
        return [
          serverResultBlock(serverCalls.get(part.tool_call_id) ?? { id: part.tool_call_id }, part.output),
        ];
      case 'non_standard':
        return blocksOf([part.value ?? null], onLoss);
      default:
    }
    const data = part.base64 ?? part.data ?? part.url;
    if ((type === 'image' || type === 'file') && data !== undefined)
      return fileBlocks(asString(part.mime_type ?? part.mimeType) || type, data, onLoss);
    const block = blockFromOpenAi(part);
    return isKnownBlockType(typeOf(block)) ? [block] : unknownPart(part, type, onLoss);
  });
}

/** A call may stand in the content, in `tool_calls`, or in both. `tool_calls` is what a program edits. */
function withCalls(said: string | readonly Json[], fields: JsonObject): Json[] {
  const parsed = [...asList(fields.tool_calls), ...asList(fields.invalid_tool_calls)];
  const calls = (parsed.length > 0 ? parsed : asList(asObject(fields.additional_kwargs).tool_calls))
    .map(asObject)
    .map((call) => (call.function ? callFromOpenAi(call) : callBlock(call.id, call.name, call.args)));
  const unplaced = new Set(calls);
  const blocks = (typeof said !== 'string' ? said : said ? [textBlock(said)] : []).map((block) => {
    if (!isBlock(block, 'tool_use')) return block;
    const call = calls.find(({ id }) => id === block.id);
    if (call) unplaced.delete(call);
    return { ...block, ...call };
  });
  const placed = new Set(blocks.map((block) => asObject(block).id));
  return [...blocks, ...[...unplaced].filter(({ id }) => id == null || !placed.has(id))];
}

function responseOf({ additional_kwargs, response_metadata, usage_metadata }: JsonObject): JsonObject {
  const facts = { ...asObject(additional_kwargs), ...asObject(response_metadata) };
  const { input_tokens, output_tokens, input_token_details } = asObject(usage_metadata);
  const { cache_read, cache_creation } = asObject(input_token_details);
  const counted = usageFromTotals(input_tokens, output_tokens, cache_read, cache_creation);
  // The API's own counts say more, but after a stream they hold only the last event's.
  const { usage } = facts;
  const isWhole =
    asObject(usage).input_tokens != null &&
    asObject(usage).output_tokens === (output_tokens ?? asObject(usage).output_tokens);
  return present({
    id: facts.id,
    model: facts.model ?? facts.model_name,
    stop_reason: facts.stop_reason ?? facts.stopReason ?? facts.finish_reason,
    usage: isWhole ? usage : counted,
  });
}

/** LangGraph gives a thread's state again and again, whole or as what a step added. Ids tie the pieces together. */
class LangChainSession extends Session {
  readonly #seen = new Map<Json | undefined, { readonly content: Json; readonly after: Point }>();

  has({ id }: LangChainMessage): boolean {
    return this.#seen.has(id);
  }

  addMessage({ role, content, id, response }: LangChainMessage, line: number | undefined): void {
    const seen = this.#seen.get(id);
    if (seen && sameJson(seen.content, content)) {
      this.point = seen.after;
      return;
    }
    const stamp = { line, fields: { id } };
    if (role === 'system') this.addSystem(textOf(content), stamp);
    else if (role === 'user') this.addPrompt(content, stamp);
    else if (role === 'tool') this.addResult(content[0] ?? null, stamp);
    else if (role === 'assistant') this.addTurn({ ...stamp, content: asList(content), response });
    else return this.omitRole(role);
    if (id != null) this.#seen.set(id, { content, after: this.point });
  }
}

/** A list of LangChain's messages, as in a LangGraph state, or a message a line. */
export default (): Reader => {
  const sessions = new Sessions<LangChainSession>();
  return {
    read({ value, file, line }) {
      const stored = asList(value.messages ?? [value]);
      const first = readMessage(stored[0], () => undefined);
      const open = sessions.openIn(file);
      const goesOn =
        !value.messages || open?.has(first) || first.role === 'assistant' || first.role === 'tool';
      const session = (goesOn && open) || sessions.add(new LangChainSession(file, 'LangChain messages'));
      file.note('LangChain’s messages do not hold the tool definitions.');
      const others = Object.keys(value).filter((key) => value.messages && key !== 'messages');
      for (const key of others) session.onLoss(`\`${key.slice(0, 40)}\``);
      for (const message of stored) session.addMessage(readMessage(message, session.onLoss), line);
    },
    end: () => sessions.end(),
  };
};
