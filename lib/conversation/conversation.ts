import type { StopReason } from '@/lib/protocol/stop-reasons';
import type { Breakpoint } from './breakpoint';
import { newId } from './id';
import type { ToolResult } from './result-source';
import { BLANK_SETUP, type Setup } from './setup';
import type { Simulation } from './simulation';
import { EMPTY_TREE, rowAt } from './tree';
import type { Exchange, ExchangeId, NodeId, StateChanges, Tree } from './tree';

/** An index into `Conversation.branches`. */
export type BranchId = number;

/** The result of a waiting call, from its first keystroke until it is appended to the history. */
export interface PendingResult {
  readonly output: ToolResult;
  readonly producer: string;
  /** False while it is being typed, or is held for review. */
  readonly ready: boolean;
  /** The id of the breakpoint that held it. The next step accepts it. */
  readonly heldBy?: string;
  readonly changes?: StateChanges;
}

/** The next assistant message, where the user writes it. A call's `input` is text that may not parse yet. */
export interface WrittenTurn {
  readonly text: string;
  readonly calls: readonly { readonly name: string; readonly toolset?: string; readonly input: string }[];
  readonly stopReason?: StopReason;
}

/** A named place in the tree, with the set-up and the drafts for what comes next. */
export interface Branch {
  readonly name: string;
  readonly head: NodeId | null;
  readonly setup: Setup;
  /** The branch that this one was made from. */
  readonly parent?: BranchId;
  /** A deleted branch keeps its row, so that no id changes and it can be restored. Files leave it out. */
  readonly deleted?: boolean;
  /** For a sub-agent, the id of the call that started it. */
  readonly startedBy?: string;
  /** By call id. */
  readonly answers?: Readonly<Record<string, PendingResult>>;
  /** The next user message, as typed so far. */
  readonly prompt?: string;
  readonly reply?: WrittenTurn;
  /** The user's own changes to the tool state, by how many messages came before them. */
  readonly edits?: Readonly<Record<number, StateChanges>>;
}

/**
 * How a history came to be Messages API JSON, where the trace did not hold it as it was sent: `converted` from
 * another format, or `pieced-together` from records of single messages.
 */
export type Rebuilt = 'converted' | 'pieced-together';

/** A block, the request that gave a turn (a node without a block), or a request that failed. */
export type Pin = { readonly node: NodeId; readonly block?: number } | { readonly exchange: ExchangeId };

/** What the user wrote about a block or a request. It lies outside the tree, so no request can hold it. */
export interface Note {
  /** Markdown. */
  readonly text: string;
  /** One for each copy of what it is about: an edit, a repair and a client's rewrite all copy messages. */
  readonly pins: readonly Pin[];
}

export interface Conversation {
  readonly id: string;
  readonly title: string;
  readonly createdAt: number;
  readonly tree: Tree;
  readonly branches: readonly Branch[];
  readonly current: BranchId;
  readonly simulation?: Simulation;
  readonly breakpoints?: readonly Breakpoint[];
  /** By id. */
  readonly notes?: Readonly<Record<string, Note>>;
  /** Where it was imported, the format and whatever was dropped, converted or found broken on the way in. */
  readonly imported?: {
    readonly format: string;
    readonly notes: readonly string[];
    readonly rebuilt?: Rebuilt;
  };
  /** The request under way. It is saved too, so that a killed tab leaves a trace of it. */
  readonly inFlight?: Omit<Exchange, 'setup'> & { readonly setup: Setup };
}

export type Branched = Pick<Conversation, 'tree' | 'branches'>;

export function newConversation(title: string, branch: Partial<Branch> = {}): Conversation {
  return {
    id: newId(),
    title,
    createdAt: Date.now(),
    tree: EMPTY_TREE,
    branches: [{ name: 'main', head: null, setup: BLANK_SETUP, ...branch }],
    current: 0,
  };
}

export const branchOf = (conversation: Conversation): Branch =>
  rowAt(conversation.branches, conversation.current);

/** Whether it was recorded elsewhere, and has not been continued in Loopstep. */
export const isTrace = ({ imported, tree }: Conversation): boolean =>
  imported !== undefined && (tree.exchanges.at(-1)?.source ?? 'recording') === 'recording';

export function withBranch(conversation: Conversation, change: Partial<Branch>): Conversation {
  const branch = { ...branchOf(conversation), ...change };
  return { ...conversation, branches: conversation.branches.with(conversation.current, branch) };
}

export function withSetup(conversation: Conversation, change: (setup: Setup) => Setup): Conversation {
  return withBranch(conversation, { setup: change(branchOf(conversation).setup) });
}

/** Sets a call's pending result, or with `undefined` takes it back. An edit keeps its place among the others. */
export function withPendingResult(
  conversation: Conversation,
  callId: string,
  pending?: PendingResult,
): Conversation {
  const answers = new Map(Object.entries(branchOf(conversation).answers ?? {}));
  if (pending) answers.set(callId, pending);
  else answers.delete(callId);
  return withBranch(conversation, { answers: Object.fromEntries(answers) });
}

export function pendingResultOf({ answers = {} }: Branch, callId: string): PendingResult | undefined {
  return Object.hasOwn(answers, callId) ? answers[callId] : undefined;
}
