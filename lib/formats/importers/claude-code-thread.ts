import type { TreeBuilder } from '@/lib/conversation/builder';
import type { BranchId } from '@/lib/conversation/conversation';
import { titleOf } from '@/lib/conversation/title';
import type { ExchangeId, NodeId, SetupId, Stamp } from '@/lib/conversation/tree';
import { blocksOf, isBlock, textOf } from '@/lib/protocol/blocks';
import { failureFrom, isErrorBody, type Failure } from '@/lib/protocol/failure';
import { asObject, asString, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import type { InputFile } from '../importer';
import { timeOf } from '../time';
import { endingOf, type RecordedRequest } from './claude-code-requests';

/** The conversation that a thread belongs to. */
export interface Owner {
  readonly builder: TreeBuilder;
  readonly file: InputFile;
  start(record: JsonObject, before?: Place): Place;
  noteAgent(record: JsonObject): void;
  rewind(from: Place): Thread;
  nameBranch(kind: string): string;
  setupFor(model: string, request?: RecordedRequest): SetupId;
  extraOf(records: readonly JsonObject[]): JsonObject;
  noteCalls(content: readonly Json[], thread: Thread): void;
}

/** A record that holds a message. */
export interface MessageRecord {
  readonly record: JsonObject;
  readonly stamp: Stamp;
  /** For a response, where it was recorded. */
  readonly request?: RecordedRequest;
}

/** The point in the conversation after some record. It has a node once its turn is closed. */
export interface Place {
  readonly thread: Thread;
  node: NodeId | null;
  /** The last exchange at or before it. */
  exchange?: ExchangeId;
}

/** The records that make one message, and those without a message that came after them. */
interface Part {
  readonly messages: JsonObject[];
  readonly records: JsonObject[];
  readonly stamps: Stamp[];
  readonly blocks: Json[];
  request?: RecordedRequest;
  /** The requests after it that failed, and that Claude Code went on to send again. */
  retried?: (Pick<Stamp, 'line' | 'at'> & { readonly failure: Failure })[];
}

/**
 * A response and all that the user's side sent after it. Claude Code writes a record for each block and runs
 * calls while the response still streams, so a turn stays open until the next response begins.
 */
interface Turn {
  readonly response: Part;
  readonly results: Part;
  /** The place of every record of the response and the results: parallel results each name their own call as parent. */
  readonly place: Place;
  readonly prompts: (Part & { readonly place: Place })[];
}

const SYNTHETIC_MODEL = '<synthetic>';

const newPart = (): Part => ({ messages: [], records: [], stamps: [], blocks: [] });

/** One line of descent: the main conversation, what followed a rewind or a compaction, or a sub-agent. */
export class Thread {
  branch?: BranchId;
  /** A sub-agent's task, which is also in the call that started it. */
  firstPrompt?: string;
  #head: NodeId | null;
  #exchange?: ExchangeId;
  #setup?: SetupId;
  /** When its last message was recorded. */
  #lastAt?: number;
  /** How many messages the next request holds before the user's, if Claude Code sends them as it did. */
  #lengthSent?: number;
  #turn = this.#newTurn();
  #lastPart?: Part;
  readonly #early: JsonObject[] = [];

  constructor(
    readonly transcript: Owner,
    readonly name: string,
    /** For a sub-agent, its first record. */
    readonly agent: JsonObject | undefined,
    readonly from?: Place,
  ) {
    this.#head = from?.node ?? null;
    this.#exchange = from?.exchange;
    if (this.#head === null) this.#lengthSent = 0;
  }

  get isSubAgent(): boolean {
    return this.agent !== undefined;
  }

  get start(): Place {
    return this.#turn.place;
  }

  addMessage(entry: MessageRecord, parent: Place): Place {
    const { record, request } = entry;
    const message = asObject(record.message);
    const { response, results, prompts, place } = this.#turn;
    const isAssistant = record.type === 'assistant';
    const isResult = !isAssistant && blocksOf(message).some((block) => isBlock(block, 'tool_result'));

    if (isResult || (isAssistant && message.id !== undefined && message.id === response.messages[0]?.id)) {
      this.#keep(isAssistant ? response : results, entry);
      return place;
    }
    // Amid parallel calls, a record's parent need not be the record before it.
    const amidCalls =
      parent === place && results.messages.length > 0 && (isAssistant || record.isMeta === true);
    const isNext = amidCalls || parent === (prompts.at(-1)?.place ?? place);
    if (!isNext) {
      this.closeTurn();
      if (parent.node !== this.#head) {
        const fork = this.transcript.rewind(parent);
        return fork.addMessage(entry, fork.start);
      }
    }
    if (isAssistant) {
      this.closeTurn(isFailure(record) ? undefined : request);
      this.#turn.response.request = request;
      this.#keep(this.#turn.response, entry);
      return this.#turn.place;
    }
    this.firstPrompt ??= textOf(message.content);
    const prompt = { place: { thread: this, node: null }, ...newPart() };
    this.#turn.prompts.push(prompt);
    this.#keep(prompt, entry);
    return prompt.place;
  }

  /** Attachments, hook output and notices are kept beside the message before them, or else the next. */
  addAside(record: JsonObject, line?: number): void {
    (this.#lastPart?.records ?? this.#early).push(record);
    if (record.subtype === 'api_error' && this.#lastPart)
      (this.#lastPart.retried ??= []).push({
        failure: noticedFailureOf(record),
        line,
        at: timeOf(record.timestamp),
      });
  }

  /** `next` is the request that carried the turn to the model. */
  closeTurn(next?: RecordedRequest): void {
    const { response, results, prompts, place } = this.#turn;
    if (!this.#lastPart) return this.#settle(place);
    this.#turn = this.#newTurn();
    this.#lastPart = undefined;
    if (response.messages.length > 0) this.#addResponse(response);
    const { changed, index, added = [] } = next ? endingOf(next) : {};
    const hasResults = results.messages.length > 0;
    // Claude Code joins what the user's side says in a row, and its copy cannot be taken apart again.
    const asSent =
      index === this.#lengthSent && prompts.length + Number(hasResults) === 1 ? changed : undefined;
    this.#lengthSent = undefined;
    if (hasResults) this.#addNode({ role: 'user', content: results.blocks }, results, asSent);
    this.#settle(place);
    for (const prompt of prompts) {
      this.#addNode(asObject(prompt.messages[0]), prompt, asSent);
      this.#settle(prompt.place);
    }
    this.#head = this.transcript.builder.addHistory(added, this.#head);
    this.#moveBranch();
  }

  #newTurn(): Turn {
    return { response: newPart(), results: newPart(), prompts: [], place: { thread: this, node: null } };
  }

  #keep(part: Part, { record, stamp }: MessageRecord): void {
    part.stamps.push(part.blocks.length > 0 ? { from: part.blocks.length, ...stamp } : stamp);
    for (const block of blocksOf(record.message)) part.blocks.push(block);
    part.messages.push(asObject(record.message));
    if (this.#early.length > 0) part.records.push(...this.#early.splice(0));
    part.records.push(record);
    this.#lastPart = part;
    if (this.branch === undefined) this.#moveBranch();
    if (!this.isSubAgent) this.transcript.builder.current = this.branch ?? 0;
  }

  #settle(place: Place): void {
    place.node = this.#head;
    place.exchange = this.#exchange;
  }

  #addNode(recorded: Json, part: Part, asSent?: Json): void {
    const { records, stamps } = part;
    const { builder } = this.transcript;
    const extra = this.transcript.extraOf(records);
    if (asSent) builder.title ||= titleOf(recorded);
    this.#lastAt = stamps.at(-1)?.at;
    this.#head = builder.addNode({
      parent: this.#head,
      message: builder.addMessage(asSent ?? recorded),
      stamps,
      extra: asSent ? { ...extra, recorded } : extra,
    });
    this.#addRetried(part);
  }

  #addRetried({ retried }: Part): void {
    if (!retried) return;
    for (const { failure, line, at } of retried.splice(0)) {
      const startedAt = this.#lastAt ?? at;
      this.transcript.builder.addExchange({
        source: 'recording',
        inferred: true,
        parent: this.#head,
        setup: this.#setup ?? this.transcript.setupFor(''),
        previous: this.#exchange,
        startedAt,
        durationMs: startedAt && at && at > startedAt ? at - startedAt : undefined,
        line,
        failure,
      });
      this.#lastAt = at ?? this.#lastAt;
    }
  }

  #addResponse(part: Part): void {
    const { builder } = this.transcript;
    const record = part.records.find(({ type }) => type === 'assistant') ?? {};
    const content = part.blocks;
    this.#addRetried(part);
    const response = {
      ...part.messages.at(-1),
      stop_reason: part.messages.findLast((one) => one.stop_reason)?.stop_reason ?? null,
    };
    const model = asString(part.messages[0]?.model);
    const failure = isFailure(record) ? failureOf(record, textOf(content)) : undefined;
    if (model === SYNTHETIC_MODEL && !failure) return this.#addNode({ role: 'assistant', content }, part);

    if (!failure || part.request) this.#setup = this.transcript.setupFor(model, part.request);
    // A request goes out as soon as the message before it is there.
    const startedAt = part.request?.startedAt ?? this.#lastAt ?? part.stamps[0]?.at;
    const endedAt = (this.#lastAt = part.stamps.at(-1)?.at);
    const request = {
      source: 'recording',
      inferred: true,
      parent: this.#head,
      setup: this.#setup ?? this.transcript.setupFor(''),
      previous: this.#exchange,
      requestId: asString(record.requestId ?? record.request_id) || undefined,
      startedAt,
      durationMs: startedAt && endedAt && endedAt > startedAt ? endedAt - startedAt : undefined,
      line: part.stamps[0]?.line,
    } as const;
    if (failure) return void builder.addExchange({ ...request, failure });
    const message = builder.addMessage({ role: 'assistant', content });
    // The spread goes last for speed, as in `addExchange`.
    const { id, end } = builder.addExchange(
      { response, ...request },
      { message, stamps: part.stamps, extra: this.transcript.extraOf(part.records) },
    );
    this.#head = end;
    this.#exchange = id;
    this.#lengthSent = part.request && part.request.length + 1;
    this.transcript.noteCalls(content, this);
  }

  /** A branch is made with the first message, so that it comes before those of the sub-agents that it starts. */
  #moveBranch(): void {
    const { builder } = this.transcript;
    const setup = this.#setup ?? this.transcript.setupFor('');
    this.branch ??= builder.addBranch({
      name: this.transcript.nameBranch(this.name),
      head: null,
      setup,
      parent: this.from?.thread.branch,
    });
    builder.changeBranch(this.branch, { head: this.#head }, setup);
  }
}

const isFailure = ({ isApiErrorMessage, error }: JsonObject): boolean => Boolean(isApiErrorMessage || error);

/** Claude Code shows a failed request as an assistant message: `API Error: 400 {…}`. */
function failureOf({ apiErrorStatus, apiErrorType, apiErrorParams }: JsonObject, text: string): Failure {
  const [, status = apiErrorStatus, body = text] = /^API Error: (\d{3}) (.*)/s.exec(text) ?? [];
  // It rewords the errors that it knows, and newer versions keep the API's own words beside.
  const { server_message: message } = asObject(apiErrorParams);
  const said =
    message && apiErrorType ? { type: 'error', error: { type: apiErrorType, message } } : tryParseJson(body);
  return failureFrom(said ?? body, Number(status) || undefined);
}

/** A notice of a retry holds the API's body, only its `error`, or just some words. */
function noticedFailureOf({ error }: JsonObject): Failure {
  const { status, error: body, message, formatted } = asObject(error);
  const said = isErrorBody(asObject(body)) ? body : body ? error : (formatted ?? message);
  const failure = failureFrom(said ?? 'Claude Code did not record why.', Number(status) || undefined);
  return status || body ? failure : { ...failure, type: 'connection_error' };
}
