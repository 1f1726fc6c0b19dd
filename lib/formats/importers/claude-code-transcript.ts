import type { TreeBuilder } from '@/lib/conversation/builder';
import type { BranchId } from '@/lib/conversation/conversation';
import type { ExchangeId, NodeId, SetupId } from '@/lib/conversation/tree';
import { blocksOf, isBlock, textOf } from '@/lib/protocol/blocks';
import { failureFrom, type Failure } from '@/lib/protocol/failure';
import { asObject, asString, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import type { InputFile } from '../importer';

/** What the tree itself says. */
const STRUCTURE = new Set([
  'message',
  'parentUuid',
  'isSidechain',
  'parent_tool_use_id',
  'requestId',
  'request_id',
]);
/** These stand on every record, and are kept where they change. */
const SETTINGS = new Set([
  'cwd',
  'sessionId',
  'session_id',
  'version',
  'gitBranch',
  'userType',
  'entrypoint',
  'slug',
  'agentId',
]);

/** One conversation: its threads, and what ties the sub-agents to their calls. */
export class Transcript {
  readonly #threads: Thread[] = [];
  readonly #setups = new Map<string, SetupId>();
  readonly #settings = new Map<string, Json | undefined>();
  readonly #names = new Map<string, number>();
  /** By id, each call that has a `prompt`. */
  readonly #tasks = new Map<string, { readonly input: JsonObject; readonly thread: Thread }>();
  readonly #callOfAgent = new Map<string, string>();

  constructor(
    readonly builder: TreeBuilder,
    readonly file: InputFile,
  ) {
    builder.notes.add('Claude Code does not record the system prompt or the tool definitions.');
  }

  /** A new history. After a compaction, `before` is where the old one ended. */
  start(record: JsonObject, before?: Place): Place {
    before?.thread.closeTurn();
    const agent = before
      ? before.thread.agent
      : record.isSidechain || record.parent_tool_use_id
        ? record
        : undefined;
    const name = before ? 'after compaction' : agent ? 'sub-agent' : 'restart';
    return this.#add(new Thread(this, name, agent, before && { ...before, node: null })).start;
  }

  rewind(from: Place): Thread {
    return this.#add(new Thread(this, 'rewind', from.thread.agent, from));
  }

  nameBranch(kind: string): string {
    if (this.builder.branches.length === 0) return 'main';
    const number = (this.#names.get(kind) ?? 0) + 1;
    this.#names.set(kind, number);
    return `${kind} ${number}`;
  }

  setupFor(model: string): SetupId {
    const setup = this.#setups.get(model) ?? this.builder.addSetup(model ? { model } : {});
    this.#setups.set(model, setup);
    return setup;
  }

  extraOf(records: readonly JsonObject[]): JsonObject {
    return { records: records.map((record) => this.#ownFields(record)) };
  }

  noteCalls(content: readonly Json[], thread: Thread): void {
    for (const block of content) {
      if (!isBlock(block, 'tool_use') || !asObject(block.input).prompt) continue;
      this.#tasks.set(asString(block.id), { input: asObject(block.input), thread });
    }
  }

  noteAgent({ toolUseResult, data, parentToolUseID, message }: JsonObject): void {
    const agentId = asString(asObject(toolUseResult ?? data).agentId);
    if (!agentId || this.#callOfAgent.has(agentId)) return;
    this.#callOfAgent.set(agentId, asString(parentToolUseID ?? asObject(blocksOf(message)[0]).tool_use_id));
  }

  end(title: string | undefined): void {
    if (title) this.builder.title = title;
    for (const thread of this.#threads) thread.closeTurn();
    this.#tieSubAgents();
  }

  #add(thread: Thread): Thread {
    this.#threads.push(thread);
    return thread;
  }

  #ownFields(record: JsonObject): JsonObject {
    const fields: Record<string, Json | undefined> = {};
    for (const key in record) {
      if (STRUCTURE.has(key) || (SETTINGS.has(key) && this.#settings.get(key) === record[key])) continue;
      if (SETTINGS.has(key)) this.#settings.set(key, record[key]);
      fields[key] = record[key];
    }
    return fields;
  }

  /** Older versions give no id, so there the first call with the same prompt is taken. */
  #tieSubAgents(): void {
    const byPrompt = new Map<Json | undefined, string[]>();
    for (const [id, { input }] of this.#tasks)
      if (!byPrompt.get(input.prompt)?.push(id)) byPrompt.set(input.prompt, [id]);
    const calls = new Map<JsonObject, string | undefined>();
    for (const { agent, branch, firstPrompt, from } of this.#threads) {
      if (!agent || branch === undefined) continue;
      const named = asString(agent.parent_tool_use_id) || this.#callOfAgent.get(asString(agent.agentId));
      const startedBy = calls.get(agent) ?? named ?? byPrompt.get(firstPrompt)?.shift();
      calls.set(agent, startedBy);
      if (!startedBy) continue;
      const task = this.#tasks.get(startedBy);
      const name = asString(task?.input.description);
      const parent = task?.thread.branch ?? 0;
      this.builder.changeBranch(branch, {
        startedBy,
        ...(!from && { ...(parent !== branch && { parent }), ...(name && { name }) }),
      });
    }
  }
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
    readonly transcript: Transcript,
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
    const { response, results, prompts, place } = this.#turn;
    const isAssistant = record.type === 'assistant';
    const isResult = !isAssistant && blocksOf(message).some((block) => isBlock(block, 'tool_result'));

    if (isResult || (isAssistant && message.id !== undefined && message.id === response.messages[0]?.id)) {
      this.#keep(isAssistant ? response : results, record);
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
        return fork.addMessage(record, fork.start);
      }
    }
    if (isAssistant) {
      this.closeTurn();
      this.#keep(this.#turn.response, record);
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
    const { response, results, prompts, place } = this.#turn;
    if (!this.#lastPart) return this.#settle(place);
    this.#turn = this.#newTurn();
    this.#lastPart = undefined;
    if (response.messages.length > 0) this.#addResponse(response);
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
    return { response: newPart(), results: newPart(), prompts: [], place: { thread: this, node: null } };
  }

  #keep(part: Part, record: JsonObject): void {
    part.messages.push(asObject(record.message));
    part.records.push(...this.#early.splice(0), record);
    this.#lastPart = part;
    if (this.branch === undefined) this.#moveBranch();
    if (!this.isSubAgent) this.transcript.builder.current = this.branch ?? 0;
  }

  #settle(place: Place): void {
    place.node = this.#head;
    place.exchange = this.#exchange;
  }

  #addNode(message: Json, { records }: Part): void {
    const { builder } = this.transcript;
    const extra = this.transcript.extraOf(records);
    this.#head = builder.addNode({ parent: this.#head, message: builder.addMessage(message), extra });
  }

  #addResponse(part: Part): void {
    const { builder } = this.transcript;
    const record = part.records.find(({ type }) => type === 'assistant') ?? {};
    const content = part.messages.flatMap(blocksOf);
    const response = {
      ...part.messages.at(-1),
      stop_reason: part.messages.findLast((one) => one.stop_reason)?.stop_reason ?? null,
    };
    const model = asString(part.messages[0]?.model);
    const failure = record.isApiErrorMessage || record.error ? failureOf(textOf(content)) : undefined;
    if (model === SYNTHETIC_MODEL && !failure) return this.#addNode({ role: 'assistant', content }, part);

    if (!failure) this.#setup = this.transcript.setupFor(model);
    const request = {
      source: 'recording',
      inferred: true,
      parent: this.#head,
      setup: this.#setup ?? this.transcript.setupFor(''),
      previous: this.#exchange,
      requestId: asString(record.requestId ?? record.request_id) || undefined,
      startedAt: Date.parse(asString(record.timestamp)) || undefined,
    } as const;
    if (failure) return void builder.addExchange({ ...request, failure });
    const message = builder.addMessage({ role: 'assistant', content });
    const { id, end } = builder.addExchange(
      { ...request, response },
      { message, extra: this.transcript.extraOf(part.records) },
    );
    this.#head = end;
    this.#exchange = id;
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

/** Claude Code shows a failed request as an assistant message: `API Error: 400 {…}`. */
function failureOf(text: string): Failure {
  const [, status, body = text] = /^API Error: (\d{3}) (.*)/s.exec(text) ?? [];
  return failureFrom(tryParseJson(body) ?? body, Number(status) || undefined);
}
