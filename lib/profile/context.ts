// Lays out each request's input as pieces, in the order in which the API reads them: tools, system prompt, messages.
// The API counts only whole requests, so what one adds to the request before is shared among its new pieces by
// estimate, and a piece then keeps its size. Requests share the layers that they have in common, which keeps all
// of this linear in the size of the tree.
import { toolNameOf } from '@/lib/conversation/block-filter';
import { isSummed } from '@/lib/conversation/cache-miss';
import type { SubAgent } from '@/lib/conversation/run';
import { definitionsOf, type Setup } from '@/lib/conversation/setup';
import { rowAt, type MessageId, type NodeId, type Tree } from '@/lib/conversation/tree';
import { blocksOf, partOf, roleOf } from '@/lib/protocol/blocks';
import { asObject, asString, type Json } from '@/lib/protocol/json';
import { estimateTokens, weigh } from '@/lib/protocol/usage';
import type { ProfiledRequest, Spot } from './requests';

/** `text` is Claude's, with its thinking. `server` is what a loop on Anthropic's side read beyond the request. */
export type Source = 'unrecorded' | 'system' | 'tools' | 'results' | 'calls' | 'prompts' | 'text' | 'server';

export type BySource = Record<Source, number>;

/** Something that requests carry: a block, the system prompt, the tools, or input that the trace does not hold. */
export interface Piece {
  readonly id: number;
  readonly source: Source;
  readonly subAgent: SubAgent | undefined;
  readonly estimate: number;
  /** In tokens, when it was first sent. */
  size: number;
  /** For a call or its result. */
  readonly call?: Call;
  readonly spot?: Spot;
  /** For the tools. */
  readonly setup?: Setup;
}

interface Call {
  readonly tool: string;
  readonly block: Json;
  result?: Piece;
}

/** A piece at its place among the messages. `start` and `end` become tokens when multiplied by a `Context`'s scale. */
export interface Layer {
  readonly id: number;
  readonly piece: Piece;
  readonly below: Layer | undefined;
  readonly start: number;
  readonly end: number;
}

interface Sized {
  readonly piece: Piece;
  readonly tokens: number;
}

/** One request's input. */
export interface Context {
  /** As recorded, or without usage an estimate. */
  readonly tokens: number;
  readonly bySource: BySource;
  /** How much of it no earlier request had sent. */
  readonly newTokens: number;
  readonly head: readonly Sized[];
  /** The last block of the messages. */
  readonly top: Layer | undefined;
  /** Below 1 where the input has shrunk with no change in the trace, as when the server clears old results. */
  readonly scale: number;
  readonly tail: Sized | undefined;
  /** The layers in which the cache's reads and its writes end. */
  readonly lastRead: Layer | undefined;
  readonly lastWritten: Layer | undefined;
}

export interface Layout {
  /** By request. Undefined where it failed before anything was counted. */
  readonly contexts: readonly (Context | undefined)[];
  readonly pieces: readonly Piece[];
  /** Each comes after the one below it. */
  readonly layers: readonly Layer[];
}

/** Dense text has more tokens than its estimate, but not by more than this. The rest is not in the trace. */
const MOST_TOKENS_PER_ESTIMATE = 2.5;
const RESULT_WRAPPING = 16;
/** Usage that shrinks at every request would otherwise take new layers to infinity. */
const SMALLEST_SCALE = 1e-3;

export class LayoutBuilder {
  readonly #shared = { pieces: [] as Piece[], layers: [] as Layer[] };
  readonly #contexts: (Context | undefined)[] = [];
  readonly #stacks = new Map<SubAgent | undefined, Stack>();

  /** Of any two lists of requests that it is given, one must begin with the other. Tells whether it came to the end. */
  add(tree: Tree, requests: readonly ProfiledRequest[], hasTime = (): boolean => true): boolean {
    for (const request of requests.slice(this.#contexts.length)) {
      const { subAgent, exchange, usage } = request;
      let stack = this.#stacks.get(subAgent);
      if (!stack) this.#stacks.set(subAgent, (stack = new Stack(this.#shared, subAgent)));
      this.#contexts.push(exchange?.failure && !usage ? undefined : stack.send(tree, request));
      if (!hasTime()) return false;
    }
    return true;
  }

  layOut(tree: Tree, requests: readonly ProfiledRequest[]): Layout {
    this.add(tree, requests);
    const { pieces, layers } = this.#shared;
    return { contexts: this.#contexts.slice(0, requests.length), pieces: [...pieces], layers: [...layers] };
  }
}

/** A deferred tool is not in the context until it is found. */
export const loadedTools = (setup: Setup): Json[] =>
  definitionsOf(setup).filter((definition) => asObject(definition).defer_loading !== true);

export function estimateBlock(block: Json): number {
  const { type, text, content } = asObject(block);
  if (type === 'tool_result') return Math.ceil(weigh(content)) + RESULT_WRAPPING;
  return Math.ceil(weigh(type === 'text' ? text : block));
}

const UNSIZED = -1;

function sizeOf(pieces: readonly Piece[]): number {
  let total = 0;
  for (const { size } of pieces) total += size;
  return total;
}

/** One agent's context, as it changes from request to request. */
class Stack {
  readonly #layers: Layer[] = [];
  readonly #bySource = noTokens();
  /** The messages on the stack, and how many layers lie below each. */
  readonly #nodes: NodeId[] = [];
  readonly #heights: number[] = [];
  readonly #blocks = new Map<MessageId, Piece[]>();
  readonly #calls = new Map<string, Call>();
  readonly #setups = new Map<Setup, Piece[]>();
  /** What the first request held beyond the trace: a system prompt and tools that were not recorded. */
  #preamble?: Piece;
  /** The last request's, which the next nearly always shares. */
  #head: readonly Sized[] = [];
  #scale = 1;
  /** How the estimates have fared so far. The first guess is that they are right. */
  readonly #found = { estimated: 1, counted: 1 };

  constructor(
    private readonly layout: { readonly pieces: Piece[]; readonly layers: Layer[] },
    private readonly subAgent: SubAgent | undefined,
  ) {}

  send(tree: Tree, request: ProfiledRequest): Context {
    const { usage, exchange, setup, spot } = request;
    const nodes = this.#rewindTo(tree, request);
    const kept = this.#nodes.length;
    const added = nodes.map((node, at) => this.#piecesOf(tree, node, spot.branch, kept + at));
    const head = this.#headOf(setup).slice();
    if (this.#preamble) head.push(this.#preamble);
    const fresh: Piece[] = [];
    let carried = 0;
    for (const pieces of [head, ...added]) {
      for (const piece of pieces) {
        if (piece.size === UNSIZED) fresh.push(piece);
        else carried += Math.max(piece.size, 0);
      }
    }
    const known = this.#end * this.#scale + carried;

    const hasLoop = exchange !== undefined && isSummed(tree, exchange);
    const isFirst = usage !== undefined && !hasLoop && !this.#preamble;
    const lacksSetup = isFirst && exchange?.inferred === true && setup.params.system === undefined;
    const room = usage && usage.input - known;
    const newTokens = this.#size(fresh, room, !hasLoop && !lacksSetup);
    const excess = room === undefined || room - newTokens < 1e-6 ? 0 : room - newTokens;

    if (isFirst) head.push((this.#preamble = this.#piece('unrecorded', 0, excess)));
    for (const node of nodes) this.#nodes.push(node);
    for (const pieces of added) {
      this.#heights.push(this.#layers.length);
      for (const piece of pieces) this.#push(piece);
    }
    const tail = hasLoop && excess > 0 ? this.#piece('server', 0, excess) : undefined;
    if (excess > 0 && !isFirst && !tail) this.#push(this.#piece('unrecorded', 0, excess));
    return this.#fit(request, head, tail, usage?.input ?? known + newTokens, newTokens + excess);
  }

  get #end(): number {
    return this.#layers.at(-1)?.end ?? 0;
  }

  /** Takes off the messages that the request does not have, and gives those that it adds. */
  #rewindTo(tree: Tree, { parent, length }: ProfiledRequest): NodeId[] {
    const added = [];
    let kept = length;
    for (let id = parent; id !== null; kept--) {
      const { parent: above, twinOf: node = id } = rowAt(tree.nodes, id);
      if (this.#nodes[kept - 1] === node) break;
      added.push(node);
      id = above;
    }
    if (kept < this.#nodes.length) {
      for (const { piece, start, end } of this.#layers.splice(rowAt(this.#heights, kept)))
        this.#bySource[piece.source] -= end - start;
      this.#nodes.length = this.#heights.length = kept;
    }
    if (kept === 0) this.#scale = 1;
    return added.reverse();
  }

  /** Gives new pieces their sizes from the `room` that the usage leaves for them, and returns their sum. */
  #size(fresh: readonly Piece[], room: number | undefined, fillsRoom: boolean): number {
    let estimate = 0;
    for (const piece of fresh) estimate += piece.estimate;
    let ratio = this.#found.counted / this.#found.estimated;
    if (room !== undefined && room > 0 && estimate > 0) {
      const fits = fillsRoom && room <= estimate * MOST_TOKENS_PER_ESTIMATE;
      ratio = fits ? room / estimate : Math.min(ratio, room / estimate);
      if (fits) this.#found.estimated += estimate;
      if (fits) this.#found.counted += room;
    }
    for (const piece of fresh) piece.size = piece.estimate * ratio;
    return estimate * ratio;
  }

  /** Squeezes the context into `tokens`: its messages alone, unless the rest is too large already. */
  #fit(
    { usage }: ProfiledRequest,
    pieces: readonly Piece[],
    tail: Piece | undefined,
    tokens: number,
    newTokens: number,
  ): Context {
    const available = tokens - (tail?.size ?? 0);
    const headSize = sizeOf(pieces);
    if (headSize > 0 && (headSize > available || this.#end === 0)) {
      const squeeze = available / (headSize + this.#end * this.#scale);
      for (const piece of pieces) piece.size *= squeeze;
    }
    const isAsBefore = (piece: Piece, at: number): boolean =>
      this.#head[at]?.piece === piece && this.#head[at].tokens === piece.size;
    if (pieces.length !== this.#head.length || !pieces.every(isAsBefore))
      this.#head = pieces.map((piece) => ({ piece, tokens: piece.size }));
    const start = sizeOf(pieces);
    const scale = (this.#scale = this.#end > 0 ? Math.max(available - start, 0) / this.#end : 1);

    const bySource = { ...this.#bySource };
    if (Math.abs(scale - 1) > 1e-12) for (const source of SOURCES) bySource[source] *= scale;
    for (const { source, size } of pieces) bySource[source] += size;
    bySource.server = tail?.size ?? 0;
    const read = usage?.cacheRead ?? 0;
    return {
      tokens,
      bySource,
      newTokens,
      head: this.#head,
      top: this.#layers.at(-1),
      scale,
      tail: tail && { piece: tail, tokens: tail.size },
      lastRead: this.#layerAt(read - start),
      lastWritten: this.#layerAt(read + (usage?.cacheWrite ?? 0) - start),
    };
  }

  #layerAt(tokens: number): Layer | undefined {
    let low = 0;
    let high = this.#layers.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#layers[middle]?.end ?? 0) * this.#scale < tokens) low = middle + 1;
      else high = middle;
    }
    return this.#layers[low];
  }

  #push(piece: Piece): void {
    const start = this.#end;
    const end = start + piece.size / Math.max(this.#scale, SMALLEST_SCALE);
    const layer = { id: this.layout.layers.length, piece, below: this.#layers.at(-1), start, end };
    this.layout.layers.push(layer);
    this.#layers.push(layer);
    this.#bySource[piece.source] += end - start;
  }

  #headOf(setup: Setup): Piece[] {
    const known = this.#setups.get(setup);
    if (known) return known;
    const tools = loadedTools(setup).reduce<number>((total, tool) => total + estimateTokens(tool), 0);
    const system = estimateTokens(setup.params.system);
    const head = [
      ...(tools > 0 ? [this.#piece('tools', tools, UNSIZED, undefined, undefined, setup)] : []),
      ...(system > 0 ? [this.#piece('system', system, UNSIZED)] : []),
    ];
    this.#setups.set(setup, head);
    return head;
  }

  /** A message that comes again below a trimmed history is the same pieces. */
  #piecesOf(tree: Tree, node: NodeId, branch: Spot['branch'], message: number): Piece[] {
    const id = rowAt(tree.nodes, node).message;
    const known = this.#blocks.get(id);
    if (known) return known;
    const json = rowAt(tree.messages, id);
    const role = roleOf(json);
    const pieces = blocksOf(json).map((block, index) =>
      this.#pieceOf(block, role, { branch, message, block: index }),
    );
    this.#blocks.set(id, pieces);
    return pieces;
  }

  #pieceOf(block: Json, role: string, spot: Spot): Piece {
    const part = partOf(block);
    const estimate = estimateBlock(block);
    if (part === 'content') {
      const source = role === 'assistant' ? 'text' : role === 'system' ? 'system' : 'prompts';
      return this.#piece(source, estimate, UNSIZED, spot);
    }
    if (part === 'client-call' || part === 'server-call') {
      const call = { tool: toolNameOf(block), block, result: undefined };
      this.#calls.set(asString(asObject(block).id), call);
      return this.#piece('calls', estimate, UNSIZED, spot, call);
    }
    const call = this.#calls.get(asString(asObject(block).tool_use_id));
    // A client that moves its `cache_control` sends the same result in another spelling.
    if (call?.result?.estimate === estimate) return call.result;
    const result = this.#piece('results', estimate, UNSIZED, spot, call);
    if (call) call.result = result;
    return result;
  }

  #piece(source: Source, estimate: number, size: number, spot?: Spot, call?: Call, setup?: Setup): Piece {
    const { pieces } = this.layout;
    const piece = { id: pieces.length, source, subAgent: this.subAgent, estimate, size, spot, call, setup };
    pieces.push(piece);
    return piece;
  }
}

function noTokens(): BySource {
  return { unrecorded: 0, system: 0, tools: 0, results: 0, calls: 0, prompts: 0, text: 0, server: 0 };
}

export const SOURCES = Object.keys(noTokens()) as readonly Source[];
