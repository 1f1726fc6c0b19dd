import { textBlock, textOf, typeOf } from '@/lib/protocol/blocks';
import type { Failure } from '@/lib/protocol/failure';
import {
  asList,
  asNumber,
  asObject,
  asString,
  textOrJson,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import type { Reader } from '../importer';
import { Session, Sessions, type Point, type Source } from '../session';
import { callBlock, failureOfText, fileBlocks, unknownPart } from '../stored-parts';
import { resultBlock, thinkingBlock, usageBesideCache } from '../stored-parts';
import { timeOf } from '../time';

function failureOf(error: Json | undefined): Failure {
  const { name, data } = asObject(error);
  const { message, statusCode, responseBody } = asObject(data);
  const text = asString(message) || asString(name);
  if (name === 'MessageAbortedError') return { type: 'stopped', message: text };
  return failureOfText(asString(responseBody) || text, asNumber(statusCode) || undefined);
}

/** OpenCode counts reasoning beside the output, and cached tokens beside the input. */
function usageOf(tokens: Json | undefined): Json {
  const { input, output, reasoning, cache } = asObject(tokens);
  const { read, write } = asObject(cache);
  return usageBesideCache(input, asNumber(output) + asNumber(reasoning), read, write);
}

/** Older versions keep all the requests of a loop in one message, each opened by a `step-start`. */
function stepsOf(parts: readonly JsonObject[]): JsonObject[][] {
  const steps: JsonObject[][] = [[]];
  for (const part of parts) {
    if (part.type === 'step-start' && steps.at(-1)?.some(({ type }) => type === 'step-start')) steps.push([]);
    steps.at(-1)?.push(part);
  }
  return steps;
}

/** These say nothing to the model. Those that tell of a request are read with it. */
const MARKERS = new Set(['step-start', 'step-finish', 'retry']);

const filePartsOf = (files: Json | undefined): JsonObject[] =>
  asList(files)
    .map(asObject)
    .map(({ mime, uri }) => ({ type: 'file', mime, url: uri }));

/** An item of a version 2 message's `content`, as the part that it was in version 1. */
function partOfItem(item: JsonObject): JsonObject {
  if (item.type !== 'tool') return { ...item, metadata: item.providerMetadata };
  const { content, error, attachments, ...state } = asObject(item.state);
  const { ran: start, completed: end, pruned: compacted } = asObject(item.time);
  const files = [...asList(attachments), ...asList(content).filter((one) => typeOf(one) === 'file')];
  return {
    type: 'tool',
    callID: item.id,
    tool: item.name,
    state: {
      ...state,
      output: asObject(error).message ?? textOf(content),
      attachments: filePartsOf(files),
      time: { start, end, compacted },
    },
  };
}

class OpenCodeSession extends Session {
  readonly #before = new Map<Json | undefined, Point>();
  /** The first message that the compaction under way keeps. */
  #firstKept?: Json;

  /** Version 2 has no `info` and `parts`, but a type of message for each thing that can happen. */
  addTypedMessage(message: JsonObject): void {
    const { type, id, time, text, files, content, model, error, command, output, summary, recent } = message;
    const stamp = { at: timeOf(asObject(time).created), fields: { id } };
    switch (type) {
      case 'user':
      case 'synthetic':
        return this.addMessage({ role: 'user', id, time }, [{ type: 'text', text }, ...filePartsOf(files)]);
      case 'assistant':
        return this.addMessage(
          { ...message, role: type, modelID: asObject(model).id, error: error && { data: error } },
          asList(content).map(asObject).map(partOfItem),
        );
      case 'system':
        return this.addSystem(asString(text), stamp);
      case 'shell':
        return this.addPrompt(`$ ${asString(command)}\n${textOrJson(output ?? '')}`, stamp);
      case 'compaction':
        return this.compact([summary, recent].map(asString).filter(Boolean).map(textBlock), stamp);
      default:
        return typeOf(message).endsWith('-switched') ? undefined : this.omitRole(type);
    }
  }

  addMessage(info: JsonObject, parts: readonly JsonObject[]): void {
    const stamp = { at: timeOf(asObject(info.time).created), fields: { id: info.id, agent: info.agent } };
    this.#before.set(info.id, this.point);
    if (info.role === 'user') {
      if (info.system) this.onLoss('what a prompt adds to the system prompt');
      return this.addPrompt(this.#blocksOf(parts), stamp);
    }
    const steps = stepsOf(parts);
    for (const step of steps) {
      const isLast = step === steps.at(-1);
      // What a message says of its times, its usage and its end is true of one request at most.
      const { time, tokens, finish, error } = info;
      const whole = { ...(steps.length === 1 && { time, tokens }), ...(isLast && { finish, error }) };
      this.#addStep(step, { ...whole, modelID: info.modelID }, stamp);
    }
    if (info.summary !== true || info.error) return undefined;
    const summary = this.#blocksOf(parts.filter(({ type }) => type === 'text'));
    this.onLoss('the words that OpenCode puts around a summary');
    return this.compact(summary, stamp, this.#firstKept ? this.#before.get(this.#firstKept) : undefined);
  }

  #addStep(parts: readonly JsonObject[], info: JsonObject, stamp: Source): void {
    const model = info.modelID;
    for (const { type, error } of parts)
      if (type === 'retry') this.addTurn({ content: [], response: { model }, failure: failureOf(error) });
    const content = this.#blocksOf(parts);
    const tools = parts.filter(({ type }) => type === 'tool');
    const finish = parts.findLast(({ type }) => type === 'step-finish') ?? {};
    const failure = info.error ? failureOf(info.error) : undefined;
    // OpenCode goes on sending what an aborted turn had said. A turn whose calls ran is history too.
    const isKept =
      !failure ||
      tools.length > 0 ||
      (failure.type === 'stopped' && parts.some(({ type }) => type === 'text'));
    const { created, completed } = asObject(info.time);
    const reason = finish.reason ?? info.finish;
    if (content.length > 0 || !isKept) {
      this.addTurn({
        ...stamp,
        fields: { ...stamp.fields, error: isKept ? failure?.message : undefined },
        content,
        response: { model, stop_reason: reason, usage: usageOf(finish.tokens ?? info.tokens) },
        failure: isKept ? undefined : failure,
        startedAt: timeOf(created),
        // A message is completed only once its tools have run.
        endedAt: tools.length > 0 ? undefined : timeOf(completed),
      });
    }
    for (const tool of tools) this.#addResultOf(tool);
    if (failure && isKept && failure.type !== 'stopped') this.addTurn({ content: [], failure });
  }

  #addResultOf({ callID, state }: JsonObject): void {
    const { status, output, error, attachments, title, time } = asObject(state);
    if (status !== 'completed' && status !== 'error') return;
    const { start, end, compacted } = asObject(time);
    if (compacted) this.file.note('Some results are shown whole that OpenCode cleared from later requests.');
    const text = asString(output ?? error);
    const files = this.#blocksOf(asList(attachments).map(asObject));
    this.addResult(
      resultBlock(callID, files.length > 0 ? [textBlock(text), ...files] : text, status === 'error'),
      {
        at: timeOf(end),
        fields: { title, durationMs: start && end ? asNumber(end) - asNumber(start) : undefined },
      },
    );
  }

  #blocksOf(parts: readonly JsonObject[]): Json[] {
    return parts.flatMap((part): Json[] => {
      switch (part.type) {
        case 'text':
          if (part.ignored) return unknownPart(part, 'ignored text', this.onLoss);
          return part.text ? [textBlock(asString(part.text))] : [];
        case 'reasoning': {
          const { signature, redactedData: data } = asObject(asObject(part.metadata).anthropic);
          return [data ? { type: 'redacted_thinking', data } : thinkingBlock(part.text, signature)];
        }
        case 'tool':
          return [callBlock(part.callID, part.tool, asObject(part.state).input)];
        case 'file':
          return fileBlocks(asString(part.mime), part.url, this.onLoss);
        case 'compaction':
          this.#firstKept = part.tail_start_id;
          return [textBlock('[OpenCode asks for a summary]')];
        case 'subtask':
          return [textBlock(asString(part.prompt))];
        default:
          return MARKERS.has(typeOf(part)) ? [] : unknownPart(part, typeOf(part), this.onLoss);
      }
    });
  }
}

/** What `opencode export` prints, or the list of messages that OpenCode's server gives. */
export default (): Reader => {
  const sessions = new Sessions<OpenCodeSession>();
  return {
    read({ value, file }) {
      const open = value.messages ? undefined : sessions.openIn(file);
      const session = open ?? sessions.add(new OpenCodeSession(file, 'OpenCode export'));
      file.note('OpenCode does not record the system prompt or the tool definitions.');
      session.builder.title ||= asString(asObject(value.info).title);
      for (const message of asList(value.messages ?? [value]).map(asObject)) {
        if (message.info) session.addMessage(asObject(message.info), asList(message.parts).map(asObject));
        else session.addTypedMessage(message);
      }
    },
    end: () => sessions.end(),
  };
};
