import type { Branch, BranchId, Conversation } from '@/lib/conversation/conversation';
import { renumbered } from '@/lib/conversation/renumber';
import { appendPage, messageAt, originalOf, rowAt, type Tree, type TreeNode } from '@/lib/conversation/tree';
import { sameJson } from '@/lib/protocol/json';
import { jointOf, type Joint } from './joint';

export interface Deference {
  /** A Step or Run is under way, so the current branch is the user's even before its head has moved. */
  readonly isRunning?: boolean;
  /** The page must stay on the current branch. */
  readonly isEngaged?: boolean;
}

/**
 * Appends what a program adds to its own version of a conversation to the saved one. The user may have added rows
 * and branches to that too, so the two number theirs differently.
 */
export class Appender {
  /** By the program's id, the saved one. */
  readonly #ids: Record<keyof Tree | 'branches', number[]> = {
    messages: [],
    setups: [],
    nodes: [],
    exchanges: [],
    branches: [],
  };
  #appended?: Conversation;
  /** Where the program's version goes on from what was saved before this tab knew it. */
  #joint?: Joint;

  /** `isRetry` is said of the program's first request. */
  constructor(private readonly isRetry = false) {}

  /** The program's version, as far as it has been appended. */
  get appended(): Conversation | undefined {
    return this.#appended;
  }

  /** Whether `saved` still holds what was appended. After a collision between tabs, only a copy of it may. */
  fits({ tree }: Conversation): boolean {
    const last = this.#appended?.tree.exchanges.at(-1);
    const stored = tree.exchanges[this.#ids.exchanges.at(-1) ?? -1];
    return stored?.startedAt === last?.startedAt && stored?.durationMs === last?.durationMs;
  }

  /** `onDiverted` hears of each branch that the program gets because the user has taken over its last. */
  append(
    saved: Conversation,
    program: Conversation,
    { isRunning, isEngaged }: Deference = {},
    onDiverted?: (branch: Branch) => void,
  ): Conversation {
    const left = this.#appended ? undefined : this.#join(saved, program);
    const tree = this.#appendRows(saved.tree, program.tree);
    const ids = this.#ids.branches;
    const branches = [...saved.branches];
    const headOf = ({ head }: Branch): Branch['head'] =>
      head === null ? null : rowAt(this.#ids.nodes, head);
    const watched = this.#appended ? ids[this.#appended.current] : (ids[0] ?? saved.current);
    let follows = watched === saved.current && !isEngaged;

    const name = `program, from request ${saved.tree.exchanges.length + 1}`;
    const begin = (branch: Branch, parent: BranchId | undefined): BranchId =>
      branches.push({ ...branch, head: headOf(branch), parent }) - 1;
    for (const [index, branch] of program.branches.entries()) {
      const appended = this.#appended?.branches[index];
      if (branch === appended) continue;
      const before = appended ? { ...appended, head: headOf(appended) } : index === 0 && left;
      if (!before) {
        const joinsLate = index === 0 && saved.branches.length > 0;
        ids[index] = begin(joinsLate ? { ...branch, name } : branch, ids[branch.parent ?? -1]);
        continue;
      }
      const id = rowAt(ids, index);
      const theirs = rowAt(branches, id);
      const isTaken =
        theirs.deleted ||
        theirs.head !== before.head ||
        Object.keys(theirs.answers ?? {}).length > 0 ||
        (id === saved.current && (isRunning || saved.inFlight));
      if (isTaken) {
        ids[index] = begin({ ...branch, name }, id);
        onDiverted?.(rowAt(branches, branches.length - 1));
        follows = false;
      } else {
        const setup = sameJson(theirs.setup, before.setup) ? branch.setup : theirs.setup;
        branches[id] = { ...theirs, head: headOf(branch), setup };
      }
    }
    this.#appended = program;
    const current = follows && !saved.inFlight ? rowAt(ids, program.current) : saved.current;
    return { ...saved, tree, branches, current, imported: program.imported };
  }

  /** Takes the rows that are saved already for the program's own. Gives its branch as it left that. */
  #join(saved: Conversation, program: Conversation): Pick<Branch, 'head' | 'setup'> | undefined {
    this.#joint = jointOf(saved, program, this.isRetry);
    const { path = [], exchange = 0 } = this.#joint ?? {};
    const head = path.at(-1);
    if (head === undefined) return undefined;
    // A program's version opens with a node for each message of its first request.
    for (const [own, id] of path.entries()) {
      if (!sameJson(messageAt(program.tree, own), messageAt(saved.tree, id))) break;
      this.#ids.nodes.push(id);
      this.#ids.messages[rowAt(program.tree.nodes, own).message] = rowAt(saved.tree.nodes, id).message;
    }
    const waiting = saved.branches.findIndex((branch) => branch.head === head && !branch.deleted);
    this.#ids.branches.push(Math.max(waiting, 0));
    return { head, setup: rowAt(saved.tree.setups, rowAt(saved.tree.exchanges, exchange).setup) };
  }

  #appendRows(saved: Tree, program: Tree): Tree {
    const newRows = <Row>(table: keyof Tree, all: readonly Row[]): Row[] => {
      const rows = all.slice(this.#ids[table].length);
      for (const offset of rows.keys()) this.#ids[table].push(saved[table].length + offset);
      return rows;
    };
    const firstNode = this.#ids.nodes.length;
    const page = {
      messages: newRows('messages', program.messages),
      setups: newRows('setups', program.setups),
      nodes: newRows('nodes', program.nodes),
      exchanges: newRows('exchanges', program.exchanges),
    };
    const idInSaved = (table: keyof Tree, id: number): number => rowAt(this.#ids[table], id);
    const moved = renumbered(page, idInSaved);
    if (!this.#joint) return appendPage(saved, moved);

    const { path, exchange } = this.#joint;
    const { failure, previous } = rowAt(saved.exchanges, exchange);
    const asTwin = (node: TreeNode, offset: number): TreeNode => {
      const twin = path[originalOf(program, firstNode + offset) ?? -1];
      if (twin === undefined) return node;
      return {
        ...node,
        twinOf: originalOf(saved, twin) ?? twin,
        exchange: rowAt(saved.nodes, twin).exchange,
      };
    };
    return appendPage(saved, {
      ...moved,
      nodes: moved.nodes.map(asTwin),
      exchanges: moved.exchanges.map((row) => ({
        ...row,
        previous: row.previous ?? (failure ? previous : exchange),
      })),
    });
  }
}
