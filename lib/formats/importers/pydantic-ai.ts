import { textBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isList, textOrJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { usageFromTotals } from '../dialects/dialect';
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

const FILE_KINDS = new Map<Json | undefined, string>([
  ['image-url', 'image'],
  ['document-url', 'application/pdf'],
  ['binary', ''],
]);

function blocksOfItem(item: Json | undefined, onLoss: OnLoss): Json[] {
  if (typeof item === 'string') return [textBlock(item)];
  const { kind, media_type, url, data, content } = asObject(item);
  if (kind === 'text-content') return [textBlock(asString(content))];
  if (!FILE_KINDS.has(kind)) return unknownPart(item, asString(kind), onLoss);
  // Pydantic writes bytes in base64's alphabet for URLs.
  const source = url ?? asString(data).replaceAll('-', '+').replaceAll('_', '/');
  return fileBlocks(asString(media_type) || asString(FILE_KINDS.get(kind)), source, onLoss);
}

function isFile(item: Json | undefined): boolean {
  const { kind, url, media_type } = asObject(item);
  return FILE_KINDS.has(kind) && (url ?? media_type) !== undefined;
}

/** A tool may return any value, with files among it. */
function returned(content: Json | undefined, onLoss: OnLoss): Json {
  const items = isList(content) ? content : [content];
  if (!items.some(isFile)) return content == null ? '' : textOrJson(content);
  return items.flatMap((item) => blocksOfItem(isFile(item) ? item : textOrJson(item), onLoss));
}

function blocksOfResponse(parts: readonly JsonObject[], onLoss: OnLoss): Json[] {
  const serverCall = ({ tool_call_id, tool_name, args }: JsonObject): JsonObject => ({
    ...callBlock(tool_call_id, tool_name, args),
    type: 'server_tool_use',
  });
  return parts.flatMap((part): Json[] => {
    switch (part.part_kind) {
      case 'text':
        return [textBlock(asString(part.content))];
      case 'thinking':
        return part.id === 'redacted_thinking'
          ? [{ type: 'redacted_thinking', data: part.signature }]
          : [thinkingBlock(part.content, part.signature)];
      case 'tool-call': {
        // The earliest versions wrap the arguments.
        const { args_dict, args_json } = asObject(part.args);
        return [callBlock(part.tool_call_id, part.tool_name, args_dict ?? args_json ?? part.args)];
      }
      case 'builtin-tool-call':
        return [serverCall(part)];
      case 'builtin-tool-return':
        return [serverResultBlock(serverCall(part), part.content)];
      case 'file':
        return blocksOfItem(part.content, onLoss);
      default:
        return unknownPart(part, asString(part.part_kind), onLoss);
    }
  });
}

class PydanticSession extends Session {
  #prompts: string[] = [];
  #sentAt?: number;

  addRequest({ parts, instructions, timestamp, run_id }: JsonObject, line: number | undefined): void {
    const all = asList(parts).map(asObject);
    const isResult = ({ part_kind, tool_name }: JsonObject): boolean =>
      part_kind === 'tool-return' || (part_kind === 'retry-prompt' && tool_name != null);
    const prompts = all.filter(({ part_kind }) => part_kind === 'system-prompt');
    this.#prompts.push(...prompts.map(({ content }) => asString(content)));
    this.configure({
      system: [...this.#prompts, asString(instructions)].filter(Boolean).join('\n\n') || null,
    });
    this.#sentAt = timeOf(timestamp);

    for (const part of all) {
      const { part_kind: kind, content, outcome = 'success' } = part;
      const stamp = { at: timeOf(part.timestamp), line, fields: { run_id, metadata: part.metadata } };
      const isRetry = kind === 'retry-prompt' || kind === 'retry-feedback';
      if (isRetry) this.onLoss('the words that Pydantic AI puts around a request to try again');
      if (isResult(part)) {
        const failed = isRetry || outcome !== 'success';
        this.addResult(resultBlock(part.tool_call_id, returned(content, this.onLoss), failed), stamp);
      } else if (kind === 'user-prompt' && isList(content)) {
        this.addPrompt(
          content.flatMap((item) => blocksOfItem(item, this.onLoss)),
          stamp,
        );
      } else if (kind === 'user-prompt' || isRetry) this.addPrompt(textOrJson(content), stamp);
      else if (kind !== 'system-prompt')
        this.addPrompt(unknownPart(part, asString(kind), this.onLoss), stamp);
    }
  }

  addResponse(message: JsonObject, line: number | undefined): void {
    const usage = asObject(message.usage);
    const details = asObject(usage.details);
    const time = timeOf(message.timestamp);
    this.addTurn({
      at: time,
      line,
      fields: { run_id: message.run_id, provider: message.provider_name },
      content: blocksOfResponse(asList(message.parts).map(asObject), this.onLoss),
      response: {
        id: message.provider_response_id ?? message.vendor_id,
        model: message.model_name,
        stop_reason: asObject(message.provider_details).finish_reason ?? message.finish_reason,
        usage: usageFromTotals(
          usage.input_tokens ?? usage.request_tokens,
          usage.output_tokens ?? usage.response_tokens,
          usage.cache_read_tokens ?? details.cache_read_input_tokens,
          usage.cache_write_tokens ?? details.cache_creation_input_tokens,
        ),
      },
      startedAt: this.#sentAt,
      endedAt: time,
    });
  }
}

/** What `all_messages_json()` gives: a list of requests and responses. In JSON Lines, each line goes on from the last. */
export default (): Reader => {
  const sessions = new Sessions<PydanticSession>();
  const openings = new Set<string>();
  return {
    read({ value, file, line }) {
      const messages = asList(value.messages ?? [value]).map(asObject);
      // `new_messages_json()` gives only what a run added; `all_messages_json()` repeats the opening.
      const opening = textOrJson(messages[0]);
      const goesOn = line !== undefined && !(value.messages && openings.has(opening));
      openings.add(opening);
      const session =
        (goesOn && sessions.openIn(file)) || sessions.add(new PydanticSession(file, 'Pydantic AI messages'));
      file.note('Pydantic AI does not record the tool definitions.');
      for (const message of messages) {
        if (message.kind === 'response') session.addResponse(message, line);
        else if (message.kind === 'request') session.addRequest(message, line);
        else file.omit('Left out items that are neither a request nor a response.');
      }
    },
    end: () => sessions.end(),
  };
};
