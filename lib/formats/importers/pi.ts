import { textBlock, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { holdsConversation } from '../evidence';
import type { Found, InputFile, Reader } from '../importer';
import { Session, Sessions, type Point, type Source } from '../session';
import { callBlock, failureOfText, fileBlocks, unknownPart } from '../stored-parts';
import { resultBlock, thinkingBlock, usageBesideCache } from '../stored-parts';

import { timeOf } from '../time';
import { isPiMessage } from './pi-message';

/** OpenClaw writes these in place of a model's name, on messages that no model wrote. */
const OPENCLAW_NOTICES = new Set<Json | undefined>(['delivery-mirror', 'gateway-injected']);

function blocksOfPart(stored: Json, onLoss: OnLoss): Json[] {
  const part = asObject(stored);
  switch (part.type) {
    case 'text':
      return [textBlock(asString(part.text))];
    case 'thinking':
      return part.redacted
        ? [{ type: 'redacted_thinking', data: part.thinkingSignature }]
        : [thinkingBlock(part.thinking, part.thinkingSignature)];
    case 'toolCall':
      return [callBlock(part.id, part.name, part.arguments)];
    case 'image':
      return fileBlocks(asString(part.mimeType), part.data, onLoss);
    default:
      return unknownPart(part, typeOf(part), onLoss);
  }
}

/** Entries name their parents, except in version 1, where each follows the one before. */
class PiSession extends Session {
  /** By an entry's id, or in version 1 its index in the file. */
  readonly #entries = new Map<Json | undefined, { readonly before: Point; readonly after: Point }>();
  readonly #start = this.point;

  addEntry(entry: JsonObject, line: number | undefined): void {
    const parent = entry.parentId === null ? this.#start : this.#entries.get(entry.parentId)?.after;
    if (parent) this.point = parent;
    else if (entry.parentId !== undefined && this.#entries.size > 0)
      this.file.note(
        `The parent of the entry at line ${line} is missing, so it follows the entry before it.`,
      );
    const before = this.point;
    this.#read(entry, { at: timeOf(entry.timestamp), line, fields: { id: entry.id } });
    this.#entries.set(entry.id ?? this.#entries.size + 1, { before, after: this.point });
  }

  addMessage(message: JsonObject, stamp: Source): void {
    const { role, content } = message;
    const said = typeof content === 'string' ? content : this.#blocksOf(content);
    switch (role) {
      case 'user':
      case 'custom':
      case 'hookMessage':
        return this.addPrompt(said, stamp);
      case 'assistant':
        if (OPENCLAW_NOTICES.has(message.model))
          return this.onLoss('OpenClaw’s own notices and copies of what it delivered');
        return this.#addAssistant(message, stamp);
      case 'toolResult':
        return this.addResult(resultBlock(message.toolCallId, said, message.isError === true), {
          ...stamp,
          fields: { ...stamp.fields, details: message.details },
        });
      case 'branchSummary':
      case 'compactionSummary':
        return this.addPrompt(this.#summaryOf(message), stamp);
      case 'bashExecution':
        if (message.excludeFromContext) return this.onLoss('shell commands that were kept from the model');
        this.onLoss('the words that pi puts around a shell command of the user’s');
        return this.addPrompt(`$ ${asString(message.command)}\n${asString(message.output)}`, stamp);
      default:
        return this.omitRole(role);
    }
  }

  #read(entry: JsonObject, stamp: Source): void {
    switch (entry.type) {
      case 'message':
        return this.addMessage(asObject(entry.message), stamp);
      case 'custom_message':
        return this.addMessage({ ...entry, role: 'custom' }, stamp);
      case 'branch_summary':
        return this.addPrompt(this.#summaryOf(entry), stamp);
      case 'compaction': {
        const firstKept = this.#entries.get(entry.firstKeptEntryId ?? entry.firstKeptEntryIndex);
        return this.compact(this.#summaryOf(entry), stamp, firstKept?.before);
      }
      case 'model_change':
        return this.configure({ model: entry.modelId });
      case 'session_info':
        this.builder.title = asString(entry.name) || this.builder.title;
        return undefined;
      default:
        return entry.type !== 'custom' && holdsConversation(entry)
          ? this.file.omit(
              `Left out \`${typeOf(entry).slice(0, 40)}\` entries, which hold calls or messages.`,
            )
          : this.onLoss(`\`${typeOf(entry).slice(0, 40)}\` entries`);
    }
  }

  /** pi never sends a turn again that failed or was aborted, and leaves its calls unanswered. */
  #addAssistant(message: JsonObject, stamp: Source): void {
    const { stopReason, model, responseId: id, provider } = message;
    const { input, output, cacheRead, cacheWrite } = asObject(message.usage);
    const error = asString(message.errorMessage) || `The request ended with \`${asString(stopReason)}\`.`;
    const failure =
      stopReason === 'aborted'
        ? { type: 'stopped', message: error }
        : stopReason === 'error'
          ? failureOfText(error)
          : undefined;
    if (failure)
      this.file.note(
        'Turns that failed or were aborted are shown as failed requests, as pi sends them no more.',
      );
    this.addTurn({
      ...stamp,
      fields: { ...stamp.fields, provider },
      content: this.#blocksOf(message.content),
      response: {
        id,
        model,
        stop_reason: failure ? undefined : stopReason === 'toolUse' ? 'tool_use' : stopReason,
        usage: usageBesideCache(input, output, cacheRead, cacheWrite),
      },
      failure,
      // A message is stamped as its request starts, and its entry once it is whole.
      startedAt: timeOf(message.timestamp),
      endedAt: stamp.at === timeOf(message.timestamp) ? undefined : stamp.at,
    });
  }

  #blocksOf(content: Json | undefined): Json[] {
    if (typeof content === 'string') return [textBlock(content)];
    return asList(content).flatMap((part) => blocksOfPart(part, this.onLoss));
  }

  #summaryOf({ summary }: JsonObject): string {
    this.onLoss('the words that pi puts around a summary');
    return asString(summary);
  }
}

/** A session file of pi or of OpenClaw, which is built on it, or the list of messages that pi's agent holds. */
export default (): Reader => {
  const sessions = new Sessions<PiSession>();
  const begin = ({ file }: Found): PiSession => {
    file.note('pi does not record the system prompt or the tool definitions.');
    return sessions.add(new PiSession(file, 'pi session'));
  };
  // Other programs write `{"type": "message"}` too. Without a header, entries wait for one that is surely pi's.
  const waiting = new Map<InputFile, Found[]>();
  const addEntry = (found: Found): void => {
    const entries = waiting.get(found.file) ?? [];
    entries.push(found);
    const isSure = isPiMessage(asObject(found.value.message));
    const session = sessions.openIn(found.file) ?? (isSure ? begin(found) : undefined);
    if (!session) return void waiting.set(found.file, entries);
    waiting.delete(found.file);
    for (const { value, line } of entries) session.addEntry(value, line);
    return undefined;
  };
  return {
    read(found) {
      const { value } = found;
      if (value.type === 'session') return begin(found).configure({ model: value.modelId });
      if (value.messages === undefined) return addEntry(found);
      const session = begin(found);
      for (const message of asList(value.messages).map(asObject))
        session.addMessage(message, { at: timeOf(message.timestamp) });
      return undefined;
    },
    end() {
      sessions.end();
      for (const [file, { length }] of waiting) file.omit(`Left out ${length} record(s) of no known format.`);
    },
  };
};
