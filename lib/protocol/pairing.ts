import { blocksOf, partOf, roleOf } from './blocks';
import { asObject, asString, type Json, type JsonObject } from './json';

type Side = 'client' | 'server';

interface PlacedBlock {
  readonly id: string;
  readonly side: Side;
  readonly block: JsonObject;
  readonly owner: PairedMessage;
  /** The block's index in its message's content. */
  readonly index: number;
}

export interface Call extends PlacedBlock {
  readonly name: string;
  /** The nearest call before it that has the same id. */
  readonly namesake: Call | undefined;
}

export interface Result extends PlacedBlock {
  /** The nearest call before it with its id, however far back. Undefined for an orphan. */
  readonly call: Call | undefined;
}

/** A message's part in the pairing. It depends only on the messages up to it, so its identity is a cache key. */
export interface PairedMessage {
  readonly index: number;
  readonly message: Json;
  readonly role: string;
  /** The index of the message that opens its turn. The API merges adjacent messages of one role. */
  readonly turnStart: number;
  readonly calls: readonly Call[];
  readonly results: readonly Result[];
}

export const isPrompt = ({ role, results }: PairedMessage): boolean =>
  role === 'user' && results.length === 0;

/** Only ever added to, and shared by pairings with a common prefix. Each sees just its own entries. */
interface Index {
  readonly calls: Map<string, Call[]>;
  readonly results: Map<string, Result[]>;
  readonly running: Result[];
}

/** Ties calls to results by id. It judges nothing: a late or repeated result is still tied to its call. */
export class Pairing {
  readonly #entries: PairedMessage[];
  readonly #index: Index;
  #openCalls?: readonly Call[];

  /** Given an earlier pairing, only the messages after their common prefix are looked at. */
  constructor(
    readonly messages: readonly Json[],
    earlier?: Pairing,
  ) {
    const shared = earlier ? commonPrefixLength(messages, earlier.messages) : 0;
    const base = shared > 0 ? earlier : undefined;
    this.#entries = base ? base.#entries.slice(0, shared) : [];
    this.#index = base ? base.#index : { calls: new Map(), results: new Map(), running: [] };
    for (const message of messages.slice(shared)) this.#add(message);
  }

  get entries(): readonly PairedMessage[] {
    return this.#entries;
  }

  callsWithId(id: string): Call[] {
    return this.#own(this.#index.calls.get(id));
  }

  resultsWithId(id: string): Result[] {
    return this.#own(this.#index.results.get(id));
  }

  /** Several where the tool is async, or where a result was sent twice. */
  resultsOf(call: Call): Result[] {
    return (
      this.#index.results.get(call.id)?.filter((result) => result.call === call && this.#holds(result)) ?? []
    );
  }

  /** The messages of the turn that holds this message. */
  turnAt(messageIndex: number): readonly PairedMessage[] {
    const start = this.#entries[messageIndex]?.turnStart;
    if (start === undefined) return [];
    let end = messageIndex + 1;
    while (this.#entries[end]?.turnStart === start) end++;
    return this.#entries.slice(start, end);
  }

  /** The calls of the last assistant turn that have no result yet. */
  openCalls(): readonly Call[] {
    const last = this.#entries.at(-1);
    const turn = this.turnAt(last?.role === 'user' ? last.turnStart - 1 : this.#entries.length - 1);
    return (this.#openCalls ??= turn
      .flatMap((entry) => entry.calls)
      .filter((call) => this.resultsOf(call).length === 0));
  }

  /** Async calls whose latest result has `status: "running"`. */
  runningCalls(): Call[] {
    const calls = new Set(this.#own(this.#index.running).flatMap(({ call }) => call ?? []));
    return [...calls].filter((call) => this.resultsOf(call).at(-1)?.block.status === 'running');
  }

  #own<Placed extends PlacedBlock>(placed: Placed[] = []): Placed[] {
    return placed.filter((candidate) => this.#holds(candidate));
  }

  #holds({ owner }: PlacedBlock): boolean {
    return this.#entries[owner.index] === owner;
  }

  #latestCall(id: string): Call | undefined {
    return this.#index.calls.get(id)?.findLast((candidate) => this.#holds(candidate));
  }

  #add(message: Json): void {
    const previous = this.#entries.at(-1);
    const role = roleOf(message);
    const calls: Call[] = [];
    const results: Result[] = [];
    const turnStart = previous?.role === role ? previous.turnStart : this.#entries.length;
    const owner: PairedMessage = { index: this.#entries.length, message, role, turnStart, calls, results };
    this.#entries.push(owner);

    blocksOf(message).forEach((value, index) => {
      const part = partOf(value);
      if (part === 'content') return;
      const block = asObject(value);
      const side = part === 'client-call' || part === 'client-result' ? 'client' : 'server';
      if (part === 'client-call' || part === 'server-call') {
        const id = asString(block.id);
        const namesake = this.#latestCall(id);
        const call: Call = { id, name: asString(block.name), side, block, owner, index, namesake };
        calls.push(call);
        file(this.#index.calls, call);
      } else {
        const id = asString(block.tool_use_id);
        const result: Result = { id, side, block, owner, index, call: this.#latestCall(id) };
        results.push(result);
        file(this.#index.results, result);
        if (block.status === 'running') this.#index.running.push(result);
      }
    });
  }
}

function file<Placed extends PlacedBlock>(byId: Map<string, Placed[]>, placed: Placed): void {
  const others = byId.get(placed.id);
  if (others) others.push(placed);
  else byId.set(placed.id, [placed]);
}

export function commonPrefixLength<Item>(
  left: readonly Item[],
  right: readonly Item[],
  same: (left: Item, right: Item) => boolean = Object.is,
): number {
  const limit = Math.min(left.length, right.length);
  let length = 0;
  while (length < limit && same(left[length] as Item, right[length] as Item)) length++;
  return length;
}
