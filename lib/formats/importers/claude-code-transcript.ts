import type { TreeBuilder } from '@/lib/conversation/builder';
import type { SetupId } from '@/lib/conversation/tree';
import { blocksOf, isBlock } from '@/lib/protocol/blocks';
import { asObject, asString, type Json, type JsonObject } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import type { InputFile } from '../importer';
import type { RecordedRequest, RecordedSetup } from './claude-code-requests';
import { Thread, type Owner, type Place } from './claude-code-thread';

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
export class Transcript implements Owner {
  readonly #threads: Thread[] = [];
  readonly #setups = new Map<string | RecordedSetup, SetupId>();
  readonly #called = new Set<string>();
  readonly #settings = new Map<string, Json | undefined>();
  readonly #names = new Map<string, number>();
  /** By id, each call that has a `prompt`. */
  readonly #tasks = new Map<string, { readonly input: JsonObject; readonly thread: Thread }>();
  readonly #callOfAgent = new Map<string, string>();

  constructor(
    readonly builder: TreeBuilder,
    readonly file: InputFile,
  ) {
    builder.rebuilt = 'pieced-together';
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

  setupFor(model: string, request?: RecordedRequest): SetupId {
    const key = request?.setup ?? model;
    const setup =
      this.#setups.get(key) ??
      this.builder.addSetup(request?.setup.body ?? (model ? { model } : {}), request?.setup.headers);
    this.#setups.set(key, setup);
    return setup;
  }

  extraOf(records: readonly JsonObject[]): JsonObject {
    return { records: records.map((record) => this.#ownFields(record)) };
  }

  noteCalls(content: readonly Json[], thread: Thread): void {
    for (const block of content) {
      if (!isBlock(block, 'tool_use')) continue;
      this.#called.add(asString(block.name));
      if (asObject(block.input).prompt)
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
    this.#noteMissingAgents();
    this.#noteMissingSetup();
  }

  #noteMissingAgents(): void {
    const started = new Set(this.builder.branches.map(({ startedBy }) => startedBy));
    const read = new Set(this.#threads.map(({ agent }) => agent?.agentId));
    const missing = [...this.#callOfAgent].filter(([agent, call]) => !read.has(agent) && !started.has(call));
    if (missing.length === 0) return;
    const files = missing.map(([agent]) => `\`agent-${agent}.jsonl\``);
    this.builder.notes.add(
      `The work of ${plural(missing.length, 'sub-agent')} is missing: ${files.slice(0, 3).join(', ')}${files.length > 3 ? ' and more' : ''}. Open the session together with its folder.`,
    );
  }

  #noteMissingSetup(): void {
    const isRecorded = [...this.#setups.keys()].some(
      (key) => typeof key !== 'string' && (key.body.system ?? key.body.tools),
    );
    if (isRecorded) return;
    this.builder.notes.add('This transcript does not record the system prompt or the tool definitions.');
    this.builder.listCalledTools([...this.#called]);
  }

  #add(thread: Thread): Thread {
    this.#threads.push(thread);
    return thread;
  }

  #ownFields(record: JsonObject): JsonObject {
    const fields: Record<string, Json | undefined> = {};
    for (const key in record) {
      const value = record[key];
      if (SETTINGS.has(key)) {
        if (this.#settings.get(key) === value) continue;
        this.#settings.set(key, value);
      } else if (STRUCTURE.has(key)) continue;
      fields[key] = value;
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
