import { roleOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, withFields, type JsonObject } from '@/lib/protocol/json';
import { turnOf, type TreeBuilder } from '.';
import { Lineage, type Origin } from './lineage';
import { NodeIndex } from './node-index';
import { MessagePool, type Spelling } from './pool';
import type { BranchId } from '../conversation';
import { requestBody, type RequestHeaders } from '../setup';
import {
  rowAt,
  type ExchangeId,
  type NodeId,
  type Outcome,
  type SetupId,
  type ModelSourceKind,
} from '../tree';

/** One request of a log, and what became of it. */
export interface LoggedExchange extends Outcome {
  readonly request: JsonObject;
  readonly headers?: RequestHeaders;
  /** By default `recording`. */
  readonly source?: ModelSourceKind;
  /** Exchanges of different scopes are never one conversation. */
  readonly scope?: string;
  /** An earlier step, or its response's id, where `request` holds only the messages that came after it. */
  readonly follows?: Step | string;
  readonly inferred?: boolean;
  /** What else the log held about it. */
  readonly extra?: JsonObject;
}

/** An exchange in its place. */
export interface Step {
  readonly builder: TreeBuilder;
  readonly branch: BranchId;
  readonly end: NodeId | null;
  /** The `previous` of a request that continues it. As in a live loop, a failed attempt is passed over. */
  readonly latest: ExchangeId | undefined;
  readonly setup: SetupId;
}

interface Contents {
  readonly nodes: NodeIndex;
  /** By branch, its last step. */
  readonly tips: Step[];
}

/** Sorts exchanges, one at a time, into conversations by the history that they share. */
export class ExchangeLog {
  readonly #pool = new MessagePool();
  readonly #lineages = new Map<string | undefined, Lineage<Step>>();
  readonly #contents = new Map<TreeBuilder, Contents>();
  readonly #byResponseId = new Map<string, Step>();

  /** A conversation that `isDeleted` is continued only by a request that can belong to no other. */
  constructor(private readonly isDeleted: (builder: TreeBuilder) => boolean = () => false) {}

  /** `begin` is called where the exchange opens a new conversation. */
  add(logged: LoggedExchange, begin: () => TreeBuilder): Step {
    const { request: sent, headers, source = 'recording', scope, follows, extra, ...outcome } = logged;
    const earlier = follows ?? asString(asObject(sent.thread).previous_message_id);
    const after = typeof earlier === 'string' ? this.#byResponseId.get(earlier) : earlier;
    const request = after ? standingAlone(sent, after) : sent;
    const lineage = this.#lineages.get(scope) ?? new Lineage<Step>(({ builder }) => this.isDeleted(builder));
    this.#lineages.set(scope, lineage);
    const messages = this.#pool.internHistory(asList(request.messages));

    const origin = after ? { step: after, intact: true } : this.#originOf(lineage, messages);
    const builder = origin?.step.builder ?? begin();
    if (after && sent.thread)
      builder.notes.add('Requests that continue a `thread` are shown with the history that the server held.');
    if (logged.inferred && source === 'recording' && !sent.thread) builder.rebuilt ??= 'pieced-together';
    const contents = this.#contentsOf(builder);
    const { nodes } = contents;
    const parent = messages.reduce((last, spelling) => nodes.place(last, spelling), after?.end ?? null);

    const setup = builder.addSetup(request, headers);
    const message = turnOf(outcome);
    const turn = message && this.#pool.intern(message);
    const previous = origin?.step.latest;
    const { id, end: head } = builder.addExchange(
      { source, ...outcome, ...(after && { inferred: true }), parent, setup, previous },
      turn && { message: nodes.store(turn), ...(extra && { extra }) },
    );
    if (turn && head !== null) nodes.noteResponse(head, parent, turn, id);
    else if (extra) builder.notes.add("Left out the log's own fields where a request got no response.");

    const isTip = origin?.intact && contents.tips[origin.step.branch] === origin.step;
    const branch = isTip
      ? origin.step.branch
      : builder.addBranch({ name: branchName(origin, id), head, setup, parent: origin?.step.branch });
    builder.changeBranch(branch, { head }, setup);
    builder.current = branch;
    const failed = outcome.failure !== undefined;
    const step: Step = { builder, branch, end: head, latest: failed ? previous : id, setup };
    contents.tips[branch] = step;
    if (origin) lineage.markContinued(origin.step);
    lineage.add(step, messages, { turn, failed }, after);
    if (outcome.response?.id) this.#byResponseId.set(asString(outcome.response.id), step);
    return step;
  }

  #originOf(lineage: Lineage<Step>, messages: readonly Spelling[]): Origin<Step> | undefined {
    const origin = lineage.originOf(messages);
    const startsAfresh =
      origin &&
      this.isDeleted(origin.step.builder) &&
      !messages.some(({ message }) => roleOf(message) === 'assistant');
    return startsAfresh ? undefined : origin;
  }

  #contentsOf(builder: TreeBuilder): Contents {
    const contents = this.#contents.get(builder) ?? { nodes: new NodeIndex(builder), tips: [] };
    this.#contents.set(builder, contents);
    return contents;
  }
}

/** A request that only follows another need not repeat its system prompt and tools. */
function standingAlone(request: JsonObject, { builder, setup }: Step): JsonObject {
  const { system, tools } = requestBody(rowAt(builder.setups, setup), []);
  return withFields({ system, tools, ...request }, { thread: undefined });
}

function branchName(origin: Origin<Step> | undefined, exchange: ExchangeId): string {
  return origin ? `${origin.intact ? 'forked' : 'rewritten'} at request ${exchange + 1}` : 'main';
}
