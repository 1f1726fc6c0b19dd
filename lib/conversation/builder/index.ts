import { roleOf } from '@/lib/protocol/blocks';
import { takeMcpTokens, withoutKeys } from '@/lib/protocol/credentials';
import { stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Branch, BranchId, Conversation, Rebuilt } from '../conversation';
import { newId } from '../id';
import { setupOfBody, type RequestHeaders, type Setup } from '../setup';
import { titleOf } from '../title';
import { appendPage, EMPTY_TREE, rowAt } from '../tree';
import type { Exchange, ExchangeId, MessageId, NodeId, Outcome, SetupId, Tree, TreeNode } from '../tree';

/** A conversation as it now stands, with only the rows that its tree has gained since the last update. */
export interface ConversationUpdate {
  readonly header: Omit<Conversation, 'tree'>;
  readonly page: Tree;
  /** Among several files, the one in which it began. Only its last update says. */
  readonly file?: string;
}

export function applyUpdate(
  earlier: Conversation | undefined,
  { header, page }: ConversationUpdate,
): Conversation {
  return { ...header, tree: appendPage(earlier?.tree ?? EMPTY_TREE, page) };
}

/** The message that a whole response adds to the history. */
export function turnOf({ response, failure }: Outcome): JsonObject | undefined {
  return response && !failure ? { role: 'assistant', content: response.content } : undefined;
}

type Rows = { -readonly [Table in keyof Tree]: Tree[Table][number][] };

const noRows = (): Rows => ({ messages: [], setups: [], nodes: [], exchanges: [] });

/** Grows one conversation from a trace, in constant time a row. It lets go of the rows that it has handed over. */
export class TreeBuilder {
  /** By default, how the first prompt begins. */
  title = '';
  current: BranchId = 0;
  rebuilt?: Rebuilt;
  readonly notes = new Set<string>();

  readonly #id = newId();
  readonly #createdAt = Date.now();
  readonly #branches: Branch[] = [];
  readonly #setups: Setup[] = [];
  readonly #setupIds = new Map<string, SetupId>();
  readonly #counts = { messages: 0, setups: 0, nodes: 0, exchanges: 0 };
  #page = noRows();
  #changed = false;

  constructor(readonly format: string) {}

  get changed(): boolean {
    return this.#changed;
  }

  get setups(): readonly Setup[] {
    return this.#setups;
  }

  get branches(): readonly Branch[] {
    return this.#branches;
  }

  addMessage(message: Json): MessageId {
    if (!this.title && roleOf(message) === 'user') this.title = titleOf(message);
    return this.#add('messages', message);
  }

  addNode(node: TreeNode): NodeId {
    return this.#add('nodes', node);
  }

  /** Adds messages one below the other, and gives the last one's node. */
  addHistory(messages: readonly Json[], after: NodeId | null = null): NodeId | null {
    let parent = after;
    for (const message of messages) parent = this.addNode({ parent, message: this.addMessage(message) });
    return parent;
  }

  /** The set-up of a request body, stored once however often it comes, and without its MCP tokens. */
  addSetup(body: JsonObject, headers?: RequestHeaders): SetupId {
    const { params, tokens } = takeMcpTokens(body);
    if (Object.keys(tokens).length > 0) this.notes.add('Removed a credential: `authorization_token`.');
    const setup = setupOfBody(params, headers);
    const text = stringifyJson(setup);
    const known = this.#setupIds.get(text);
    if (known !== undefined) return known;
    this.#setupIds.set(text, this.#setups.push(setup) - 1);
    return this.#add('setups', setup);
  }

  /** Records a request. Given `turn`, the stored message of its response, that becomes the next node. */
  addExchange(
    logged: Omit<Exchange, 'reply'>,
    turn?: Pick<TreeNode, 'message' | 'stamps' | 'extra'>,
  ): { id: ExchangeId; end: NodeId | null } {
    // A trace may quote a key in an error without showing which key was sent.
    const exchange = logged.failure ? { ...logged, failure: withoutKeys(logged.failure, []) } : logged;
    const { parent, response } = exchange;
    if (!turn) return { id: this.#add('exchanges', exchange), end: parent };
    // In Node 20, a literal that opens with a spread and then adds a field gets a hidden class of its own each time.
    const id = this.#add('exchanges', {
      reply: this.#counts.nodes,
      ...exchange,
      response: { ...response, content: [] },
    });
    return { id, end: this.addNode({ parent, exchange: id, ...turn }) };
  }

  addBranch({ setup, ...branch }: Omit<Branch, 'setup'> & { readonly setup: SetupId }): BranchId {
    this.#changed = true;
    return this.#branches.push({ ...branch, setup: rowAt(this.#setups, setup) }) - 1;
  }

  changeBranch(id: BranchId, change: Partial<Omit<Branch, 'setup'>>, setup?: SetupId): void {
    const branch = rowAt(this.#branches, id);
    this.#changed = true;
    this.#branches[id] = {
      ...branch,
      ...change,
      setup: setup === undefined ? branch.setup : rowAt(this.#setups, setup),
    };
  }

  /** Where a trace holds no definitions, lists the tools by name. They are switched off, so nothing made up is sent. */
  listCalledTools(names: readonly string[]): void {
    if (names.length === 0) return;
    const tools = names.map((name, index) => ({
      key: `called-${index}`,
      definition: { name, input_schema: { type: 'object' } },
      enabled: false,
    }));
    for (const [id, branch] of this.#branches.entries()) {
      if (branch.setup.tools.length === 0)
        this.#branches[id] = { ...branch, setup: { ...branch.setup, tools } };
    }
    this.notes.add(`The tools that were called are listed by name, and switched off: ${names.join(', ')}.`);
    this.#changed = true;
  }

  takeUpdate(): ConversationUpdate {
    const page = this.#page;
    this.#page = noRows();
    this.#changed = false;
    const header = {
      id: this.#id,
      title: this.title || this.format,
      createdAt: this.#createdAt,
      branches: [...this.#branches],
      current: this.current,
      imported: {
        format: this.format,
        notes: [...this.notes],
        ...(this.rebuilt && { rebuilt: this.rebuilt }),
      },
    };
    return { header, page };
  }

  #add<Table extends keyof Rows>(table: Table, row: Rows[Table][number]): number {
    (this.#page[table] as unknown[]).push(row);
    this.#changed = true;
    return this.#counts[table]++;
  }
}
