import type { BranchId } from '@/lib/conversation/conversation';
import type { ExchangeId, NodeId, SetupId } from '@/lib/conversation/tree';
import { blocksOf, isBlock, textOf } from '@/lib/protocol/blocks';
import { failureFrom, type Failure } from '@/lib/protocol/failure';
import { asObject, asString, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Transcript } from './claude-code-transcript';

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
}

/**
 * A response and all that the user's side sent after it. Claude Code writes a record for each block and runs
 * calls while the response still streams, so a turn stays open until the next response begins.
 */
interface Turn {
  readonly reply: Part;
  readonly results: Part;
  /** The place of every record of the reply and the results: parallel results each name their own call as parent. */
  readonly place: Place;
  readonly prompts: (Part & { readonly place: Place })[];
}

const SYNTHETIC_MODEL = '<synthetic>';

const newPart = (): Part => ({ messages: [], records: [] });

/** One line of descent: the main conversation, what followed a rewind or a compaction, or a sub-agent. */
export class Thread {
  branch?: BranchId;
  /** A sub-agent's task, which is also in the call that started it. */
  firstPrompt?: string;
  #head: NodeId | null;
  #exchange?: ExchangeId;
  #setup?: SetupId;
  #turn = this.#newTurn();
  #lastPart?: Part;
  readonly #early: JsonObject[] = [];

  constructor(
    readonly session: Transcript,
    readonly name: string,
    /** For a sub-agent, its first record. */
    readonly agent: JsonObject | undefined,
    readonly from?: Place,
  ) {
    this.#head = from?.node ?? null;
    this.#exchange = from?.exchange;
  }

  get isSubAgent(): boolean {
    return this.agent !== undefined;
  }

  get start(): Place {
    return this.#turn.place;
  }

  addMessage(record: JsonObject, parent: Place): Place {
    const message = asObject(record.message);
    const { reply, results, prompts, place } = this.#turn;
    const isReply = record.type === 'assistant';
    const isResult = !isReply && blocksOf(message).some((block) => isBlock(block, 'tool_result'));

    if (isResult || (isReply && message.id !== undefined && message.id === reply.messages[0]?.id)) {
      this.#keep(isReply ? reply : results, record);
      return place;
    }
    // Amid parallel calls, a record's parent need not be the record before it.
    const amidCalls = parent === place && results.messages.length > 0 && (isReply || record.isMeta === true);
    const isNext = amidCalls || parent === (prompts.at(-1)?.place ?? place);
    if (!isNext) {
      this.closeTurn();
      if (parent.node !== this.#head) {
        const fork = this.session.rewind(parent);
        return fork.addMessage(record, fork.start);
      }
    }
    if (isReply) {
      this.closeTurn();
      this.#keep(this.#turn.reply, record);
      return this.#turn.place;
    }
    this.firstPrompt ??= textOf(message.content);
    const prompt = { ...newPart(), place: { thread: this, node: null } };
    this.#turn.prompts.push(prompt);
    this.#keep(prompt, record);
    return prompt.place;
  }

  /** Attachments, hook output and notices are kept beside the message before them, or else the next. */
  addAside(record: JsonObject): void {
    (this.#lastPart?.records ?? this.#early).push(record);
  }

  closeTurn(): void {
    const { reply, results, prompts, place } = this.#turn;
    if (!this.#lastPart) return this.#settle(place);
    this.#turn = this.#newTurn();
    this.#lastPart = undefined;
    if (reply.messages.length > 0) this.#addReply(reply);
    if (results.messages.length > 0)
      this.#addNode({ role: 'user', content: results.messages.flatMap(blocksOf) }, results);
    this.#settle(place);
    for (const prompt of prompts) {
      this.#addNode(asObject(prompt.messages[0]), prompt);
      this.#settle(prompt.place);
    }
    this.#moveBranch();
  }

  #newTurn(): Turn {
    return { reply: newPart(), results: newPart(), prompts: [], place: { thread: this, node: null } };
  }

  #keep(part: Part, record: JsonObject): void {
    part.messages.push(asObject(record.message));
    part.records.push(...this.#early.splice(0), record);
    this.#lastPart = part;
    if (this.branch === undefined) this.#moveBranch();
    if (!this.isSubAgent) this.session.builder.current = this.branch ?? 0;
  }

  #settle(place: Place): void {
    place.node = this.#head;
    place.exchange = this.#exchange;
  }

  #addNode(message: Json, { records }: Part): void {
    const { builder } = this.session;
    const extra = this.session.extraOf(records);
    this.#head = builder.addNode({ parent: this.#head, message: builder.addMessage(message), extra });
  }

  #addReply(part: Part): void {
    const { builder } = this.session;
    const record = part.records.find(({ type }) => type === 'assistant') ?? {};
    const content = part.messages.flatMap(blocksOf);
    const response = {
      ...part.messages.at(-1),
      stop_reason: part.messages.findLast((one) => one.stop_reason)?.stop_reason ?? null,
    };
    const model = asString(part.messages[0]?.model);
    const failure = record.isApiErrorMessage || record.error ? failureOf(textOf(content)) : undefined;
    if (model === SYNTHETIC_MODEL && !failure) return this.#addNode({ role: 'assistant', content }, part);

    if (!failure) this.#setup = this.session.setupFor(model);
    const request = {
      source: 'recording',
      inferred: true,
      parent: this.#head,
      setup: this.#setup ?? this.session.setupFor(''),
      previous: this.#exchange,
      requestId: asString(record.requestId ?? record.request_id) || undefined,
      startedAt: Date.parse(asString(record.timestamp)) || undefined,
    } as const;
    if (failure) return void builder.addExchange({ ...request, failure });
    const message = builder.addMessage({ role: 'assistant', content });
    const { id, end } = builder.addExchange(
      { ...request, response },
      { message, extra: this.session.extraOf(part.records) },
    );
    this.#head = end;
    this.#exchange = id;
    this.session.noteCalls(content, this);
  }

  /** A branch is made with the first message, so that it comes before those of the sub-agents that it starts. */
  #moveBranch(): void {
    const { builder } = this.session;
    const setup = this.#setup ?? this.session.setupFor('');
    this.branch ??= builder.addBranch({
      name: this.session.nameBranch(this.name),
      head: null,
      setup,
      parent: this.from?.thread.branch,
    });
    builder.changeBranch(this.branch, { head: this.#head }, setup);
  }
}

/** Claude Code shows a failed request as an assistant message: `API Error: 400 {…}`. */
function failureOf(text: string): Failure {
  const [, status, body = text] = /^API Error: (\d{3}) (.*)/s.exec(text) ?? [];
  return failureFrom(tryParseJson(body) ?? body, Number(status) || undefined);
}
