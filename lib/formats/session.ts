import type { TreeBuilder } from '@/lib/conversation/builder';
import type { BranchId } from '@/lib/conversation/conversation';
import {
  rowAt,
  type ExchangeId,
  type NodeId,
  type SetupId,
  type Stamp,
  type TreeNode,
} from '@/lib/conversation/tree';
import { isBlock } from '@/lib/protocol/blocks';
import type { Failure } from '@/lib/protocol/failure';
import { asString, isList, type Json, type JsonObject } from '@/lib/protocol/json';
import type { OnLoss } from '@/lib/protocol/openai';
import { withoutSecrets } from './credentials';
import { convertedResponse, present, stopReasonFor } from './dialects/dialect';
import type { InputFile } from './importer';
import { lossReporter } from './recorded';

/** What a framework stored about a message, besides what it says. */
export interface Source extends Omit<Stamp, 'from'> {
  /** Its own fields, such as an id. They are shown beside the message. */
  readonly fields?: JsonObject;
}

/** An assistant message, with whatever is known of the request that brought it. */
export interface StoredTurn extends Source {
  readonly content: readonly Json[];
  /** `id`, `model`, `stop_reason` and `usage`. */
  readonly response?: JsonObject;
  /** With one, the turn is no part of the history. */
  readonly failure?: Failure;
  readonly startedAt?: number;
  readonly endedAt?: number;
}

/** The state of the history after some record. */
export interface Point {
  readonly node: NodeId | null;
  readonly exchange?: ExchangeId;
  /** Frameworks store each result by itself. They become one message when something else follows. */
  readonly results: readonly { readonly block: Json; readonly stamp: Source }[];
}

const START: Point = { node: null, results: [] };

interface Placed {
  readonly node: TreeNode;
  readonly branch: BranchId;
  /** For a message that a compaction kept, the node that first held it. A summary has none. */
  readonly first: NodeId | null;
}

/** Builds a conversation from the messages that a framework stores, where the requests themselves are not kept. */
export class Session {
  readonly builder: TreeBuilder;
  readonly onLoss: OnLoss;
  /** Set it to an earlier point to go on from there, on a new branch. */
  point = START;
  #params: JsonObject = {};
  #setup?: SetupId;
  readonly #called = new Set<string>();
  readonly #placed: Placed[] = [];
  readonly #branchEndingAt = new Map<NodeId | null, BranchId>();
  /** Points whose results are in no message yet, and what the others became. */
  readonly #unsettled = new Set<Point>();
  readonly #settled = new Map<Point, Point>();

  constructor(
    readonly file: InputFile,
    format: string,
  ) {
    this.builder = file.begin(format);
    this.builder.rebuilt = 'converted';
    this.onLoss = lossReporter(format, file);
  }

  /** Changes the system prompt, the model or the tools of what follows. */
  configure(params: JsonObject): void {
    const changes = Object.entries(present(params)).filter(([name, value]) => this.#params[name] !== value);
    if (changes.length === 0) return;
    this.#params = { ...this.#params, ...Object.fromEntries(changes) };
    this.#setup = undefined;
  }

  omitRole(role: Json | undefined): void {
    this.file.omit(`Left out messages of the role \`${asString(role).slice(0, 40)}\`.`);
  }

  /** Before the first message it belongs to the system prompt, and after that to the history. */
  addSystem(text: string, stamp: Source = {}): void {
    if (this.point !== START) return this.#addMessage({ role: 'system', content: text }, [stamp]);
    const { system } = this.#params;
    this.configure({ system: typeof system === 'string' && system !== text ? `${system}\n\n${text}` : text });
  }

  /** A list of blocks that the conversion has emptied adds nothing. */
  addPrompt(content: Json, stamp: Source = {}): void {
    if (!isList(content) || content.length > 0) this.#addMessage({ role: 'user', content }, [stamp]);
  }

  addResult(block: Json, stamp: Source = {}): void {
    this.#unsettled.delete(this.point);
    this.point = { ...this.point, results: [...this.point.results, { block, stamp }] };
    this.#unsettled.add(this.point);
  }

  addTurn({ content, response: known = {}, failure, startedAt, endedAt, ...stamp }: StoredTurn): void {
    for (const block of content) if (isBlock(block, 'tool_use')) this.#called.add(asString(block.name));
    const turn = { role: 'assistant', content };
    const facts = present({ ...known, stop_reason: stopReasonFor(known.stop_reason, content) });
    if (!failure && Object.keys(facts).length === 0) return this.#addMessage(turn, [stamp]);

    const { node: parent, exchange: previous } = (this.point = this.#settle(this.point));
    this.configure({ model: facts.model });
    const request = {
      source: 'recording',
      inferred: true,
      parent,
      previous,
      setup: this.#setupId(),
      line: stamp.line,
      startedAt,
      durationMs: startedAt && endedAt && endedAt >= startedAt ? endedAt - startedAt : undefined,
    } as const;
    const response = convertedResponse({ ...facts, content });
    if (failure) {
      const hasBegun = content.length > 0 || facts.usage !== undefined;
      this.builder.addExchange({ ...request, failure, ...(hasBegun && { response }) });
      if (this.builder.branches.length === 0) this.#branchEndingAt.set(null, this.#addBranch(null));
      return;
    }
    const row = { message: this.builder.addMessage(turn), ...this.#recordOf([stamp]) };
    const { id: exchange } = this.builder.addExchange({ ...request, response }, row);
    this.point = { node: this.#place({ ...row, parent, exchange }), exchange, results: [] };
  }

  /** Goes on, on a new branch, with a summary in place of the messages up to `keptAfter`: by default, of them all. */
  compact(summary: Json, stamp: Source, keptAfter?: Point): void {
    const { node: end, exchange } = this.#settle(this.point);
    const cut = keptAfter ? (this.#settle(keptAfter).node ?? -1) : Infinity;
    const kept: Placed[] = [];
    for (let id = end; id !== null; id = rowAt(this.#placed, id).node.parent) {
      const placed = rowAt(this.#placed, id);
      if (placed.first !== null && placed.first > cut) kept.push(placed);
    }
    this.#branchEndingAt.set(null, this.#addBranch(end, 'after compaction'));
    const message = this.builder.addMessage({ role: 'user', content: summary });
    let head = this.#addNode({ parent: null, message, ...this.#recordOf([stamp]) }, null);
    for (const { node, first } of kept.reverse()) head = this.#addNode({ ...node, parent: head }, first);
    this.point = { node: head, exchange, results: [] };
  }

  end(): void {
    for (const point of this.#unsettled) this.#settle(point);
    const last = this.#placed[this.#settle(this.point).node ?? -1];
    if (last) this.builder.current = last.branch;
    this.builder.listCalledTools([...this.#called]);
  }

  #settle(point: Point): Point {
    const { node: parent, exchange, results } = point;
    if (results.length === 0) return point;
    const settled = this.#settled.get(point) ?? {
      exchange,
      results: [],
      node: this.#addNode({
        parent,
        message: this.builder.addMessage({ role: 'user', content: results.map(({ block }) => block) }),
        ...this.#recordOf(results.map(({ stamp }) => stamp)),
      }),
    };
    this.#settled.set(point, settled);
    this.#unsettled.delete(point);
    return settled;
  }

  #addMessage(message: Json, stamps: readonly Source[]): void {
    const { node: parent, exchange } = this.#settle(this.point);
    const row = { parent, message: this.builder.addMessage(message), ...this.#recordOf(stamps) };
    this.point = { node: this.#addNode(row), exchange, results: [] };
  }

  #recordOf(sources: readonly Source[]): Pick<TreeNode, 'stamps' | 'extra'> {
    const stamps = sources.map(({ at, line }, from): Stamp => ({ at, line, from }));
    const records = sources
      .map(({ fields = {} }) => present(withoutSecrets(fields, this.file)))
      .filter((record) => Object.keys(record).length > 0);
    return {
      ...(stamps.some(({ at, line }) => at ?? line) && { stamps }),
      ...(records.length > 0 && { extra: { records } }),
    };
  }

  #addNode(node: TreeNode, first?: NodeId | null): NodeId {
    this.builder.addNode(node);
    return this.#place(node, first);
  }

  /** Puts the builder's newest node on the branch that ends at its parent, or else on a new one. */
  #place(node: TreeNode, first: NodeId | null = this.#placed.length): NodeId {
    const branch = this.#branchEndingAt.get(node.parent) ?? this.#addBranch(node.parent);
    const head = this.#placed.push({ node, branch, first }) - 1;
    this.#branchEndingAt.delete(node.parent);
    this.#branchEndingAt.set(head, branch);
    this.builder.changeBranch(branch, { head }, this.#setupId());
    this.builder.current = branch;
    return head;
  }

  #addBranch(from: NodeId | null, kind = 'branch'): BranchId {
    const { length } = this.builder.branches;
    const name = length === 0 ? 'main' : `${kind} ${length}`;
    const parent = this.#placed[from ?? -1]?.branch;
    return this.builder.addBranch({ name, head: null, setup: this.#setupId(), parent });
  }

  #setupId(): SetupId {
    return (this.#setup ??= this.builder.addSetup(this.#params));
  }
}

/** The sessions that one reader has begun. */
export class Sessions<Kind extends Session> {
  readonly #all: Kind[] = [];

  /** The one that a record of this file would continue. */
  openIn(file: InputFile): Kind | undefined {
    const last = this.#all.at(-1);
    return last?.file === file ? last : undefined;
  }

  add(session: Kind): Kind {
    this.#all.push(session);
    return session;
  }

  end(): void {
    for (const session of this.#all) session.end();
  }
}
