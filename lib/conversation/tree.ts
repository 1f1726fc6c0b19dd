import type { Failure } from '@/lib/protocol/failure';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { Setup } from './setup';

// Each id is an index into the table of that name.
export type MessageId = number;
export type SetupId = number;
export type NodeId = number;
export type ExchangeId = number;

/** What mocks and sandboxed tools remember between calls: a file or a mock to a key. */
export type ToolState = Readonly<Record<string, Json>>;
/** The keys of a `ToolState` that changed. `null` removes one. */
export type StateChanges = ToolState;

/** Where and when a trace recorded some of a message's blocks. */
export interface Stamp {
  /** In its file, from 1. */
  readonly line?: number;
  /** That file's name, where it is not the one in which the conversation began. */
  readonly file?: string;
  /** Milliseconds since the epoch. For a result, when it came. */
  readonly at?: number;
  /** The index of the first block that it covers, by default 0. It reaches to the next stamp. */
  readonly from?: number;
}

/** A message at a place in the history. */
export interface TreeNode {
  readonly parent: NodeId | null;
  readonly message: MessageId;
  /** The exchange whose response this message is. */
  readonly exchange?: ExchangeId;
  /** An earlier node with the same history but for a client's spelling of it (see `sameMessage`). */
  readonly twinOf?: NodeId;
  /** By call id, what produced each result in the message: "you", "mock", "sandbox". */
  readonly producers?: Readonly<Record<string, string>>;
  readonly changes?: StateChanges;
  /** In the order of the blocks. */
  readonly stamps?: readonly Stamp[];
  /** Fields that a trace held beside the message. */
  readonly extra?: JsonObject;
}

export type ModelSourceKind = 'api' | 'simulator' | 'you' | 'replay' | 'recording';

/** What came back from one request. */
export interface Outcome {
  /** The response body. Once it has a node, its `content` is emptied here and kept there. */
  readonly response?: JsonObject;
  /** With a failure, `response` is the part that came before it. */
  readonly failure?: Failure;
  /** By block index, the raw input of each call whose JSON is cut off or broken. */
  readonly fragments?: Readonly<Record<number, string>>;
  readonly sse?: string;
  readonly requestId?: string;
  /** Milliseconds since the epoch. */
  readonly startedAt?: number;
  readonly durationMs?: number;
  /** Where a trace recorded it. */
  readonly line?: number;
}

/** One request, and what became of it. */
export interface Exchange extends Outcome {
  readonly source: ModelSourceKind;
  /** The last message of the request. */
  readonly parent: NodeId | null;
  readonly setup: SetupId;
  /** The exchange before this one, even where the client rewrote the history between them. */
  readonly previous?: ExchangeId;
  readonly reply?: NodeId;
  /** The trace held only the response: the request is pieced together from the messages before it. */
  readonly inferred?: boolean;
}

/** Four tables that only grow. A page, the unit of storage and of import, is a `Tree` of later rows. */
export interface Tree {
  readonly messages: readonly Json[];
  readonly setups: readonly Setup[];
  readonly nodes: readonly TreeNode[];
  readonly exchanges: readonly Exchange[];
}

export const EMPTY_TREE: Tree = { messages: [], setups: [], nodes: [], exchanges: [] };

export const appendPage = (tree: Tree, page: Partial<Tree>): Tree => appendPages(tree, [page]);

/** `concat` is many times quicker than `flat`, but a call takes only so many arguments. */
const PAGES_AT_ONCE = 10_000;

/** A table that gains no row stays the same array. */
export function appendPages(tree: Tree, pages: readonly Partial<Tree>[]): Tree {
  const join = <Table extends keyof Tree>(table: Table): Tree[Table] => {
    const more = pages.map((page) => page[table] ?? []).filter(({ length }) => length > 0);
    let rows: readonly unknown[] = tree[table];
    while (more.length > 0) rows = rows.concat(...more.splice(0, PAGES_AT_ONCE));
    return rows as Tree[Table];
  };
  return {
    messages: join('messages'),
    setups: join('setups'),
    nodes: join('nodes'),
    exchanges: join('exchanges'),
  };
}

/** Ids come from the tree itself, so a miss is a fault in Loopstep or in a file edited by hand. */
export function rowAt<Row>(table: readonly Row[], id: number): Row {
  const row = table[id];
  if (row === undefined) throw new RangeError(`The conversation refers to row ${id} of ${table.length}.`);
  return row;
}

/** The nodes from the first message down to `head`. */
export function pathTo(tree: Tree, head: NodeId | null): NodeId[] {
  const path: NodeId[] = [];
  for (let id = head; id !== null; id = rowAt(tree.nodes, id).parent) path.push(id);
  return path.reverse();
}

export function messageAt(tree: Tree, id: NodeId): Json {
  return rowAt(tree.messages, rowAt(tree.nodes, id).message);
}

export function messagesTo(tree: Tree, head: NodeId | null): Json[] {
  return pathTo(tree, head).map((id) => messageAt(tree, id));
}

/** The exchange that produced a node's message. */
export function exchangeAt(tree: Tree, id: NodeId | null | undefined): Exchange | undefined {
  const exchange = id == null ? undefined : rowAt(tree.nodes, id).exchange;
  return exchange === undefined ? undefined : tree.exchanges[exchange];
}

/** Where and when a block was recorded. A log of whole requests says so only of the exchange. */
export function stampAt(tree: Tree, id: NodeId, block = 0): Stamp | undefined {
  return rowAt(tree.nodes, id).stamps?.findLast(({ from = 0 }) => from <= block);
}

/** The node that stands for all spellings of this history. */
export function originalOf(tree: Tree, id: NodeId | null): NodeId | null {
  return id === null ? null : (rowAt(tree.nodes, id).twinOf ?? id);
}

/** An exchange's response with its content back in place. */
export function responseOf(tree: Tree, { response, reply }: Exchange): JsonObject | undefined {
  if (!response || reply === undefined) return response;
  return { ...response, content: (messageAt(tree, reply) as JsonObject).content };
}
