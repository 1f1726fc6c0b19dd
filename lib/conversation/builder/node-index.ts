import type { TreeBuilder } from '.';
import type { Spelling } from './pool';
import type { ExchangeId, MessageId, NodeId, TreeNode } from '../tree';

/** Finds a node by its parent and a key. Nearly all come next in the table after their parent, and need no entry. */
class Children {
  readonly #others = new Map<NodeId | null, Map<number, NodeId>>();

  constructor(
    private readonly nodes: readonly TreeNode[],
    private readonly keyOf: (node: TreeNode) => number | undefined,
  ) {}

  get(parent: NodeId | null, key: number): NodeId | undefined {
    const next = (parent ?? -1) + 1;
    const node = this.nodes[next];
    return (
      this.#others.get(parent)?.get(key) ??
      (node?.parent === parent && this.keyOf(node) === key ? next : undefined)
    );
  }

  set(parent: NodeId | null, key: number, child: NodeId): void {
    if (child === (parent ?? -1) + 1 && this.nodes[child]?.parent === parent) return;
    this.#others.set(parent, (this.#others.get(parent) ?? new Map<number, NodeId>()).set(key, child));
  }
}

/** Puts a log's messages into one conversation's tree, adding only those that are not in their place yet. */
export class NodeIndex {
  readonly #nodes: TreeNode[] = [];
  readonly #messages = new Map<Spelling, MessageId>();
  /** By message. */
  readonly #meanings: number[] = [];
  /** By meaning, the exchange that gave a message. */
  readonly #turns = new Map<number, ExchangeId>();
  readonly #bySpelling = new Children(this.#nodes, ({ message }) => message);
  /** Only originals, below the original of their parent. */
  readonly #byMeaning = new Children(this.#nodes, ({ message, twinOf }) =>
    twinOf === undefined ? this.#meanings[message] : undefined,
  );

  constructor(private readonly builder: TreeBuilder) {}

  store(spelling: Spelling): MessageId {
    const known = this.#messages.get(spelling);
    if (known !== undefined) return known;
    const id = this.builder.addMessage(spelling.message);
    this.#messages.set(spelling, id);
    this.#meanings[id] = spelling.meaning;
    return id;
  }

  /** A response keeps its exchange when it comes back respelt, or below a rewritten history. */
  place(parent: NodeId | null, spelling: Spelling): NodeId {
    const message = this.store(spelling);
    const twinOf = this.#byMeaning.get(this.#originalOf(parent), spelling.meaning);
    const known = this.#bySpelling.get(parent, message);
    if (known !== undefined && this.#originalOf(known) === twinOf) return known;
    const exchange = twinOf === undefined ? this.#turns.get(spelling.meaning) : this.#nodes[twinOf]?.exchange;
    // A trimmed log has a node for each message of each request, and a plain literal is the smallest object.
    const plain = exchange === undefined ? { parent, message } : { parent, message, exchange };
    const node = twinOf === undefined ? plain : { twinOf, ...plain };
    return this.#note(this.builder.addNode(node), node, spelling);
  }

  /** The builder makes a response's node along with its exchange. */
  noteResponse(id: NodeId, parent: NodeId | null, turn: Spelling, exchange: ExchangeId): void {
    this.#turns.set(turn.meaning, exchange);
    this.#note(id, { parent, message: this.store(turn), exchange }, turn);
  }

  #note(id: NodeId, node: TreeNode, { meaning }: Spelling): NodeId {
    this.#nodes[id] = node;
    this.#bySpelling.set(node.parent, node.message, id);
    if (node.twinOf === undefined) this.#byMeaning.set(this.#originalOf(node.parent), meaning, id);
    return id;
  }

  #originalOf(id: NodeId | null): NodeId | null {
    return id === null ? null : (this.#nodes[id]?.twinOf ?? id);
  }
}
