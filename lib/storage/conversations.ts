import type { IDBPTransaction } from 'idb';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { appendPages, EMPTY_TREE, pathTo, type Tree } from '@/lib/conversation/tree';
import { pack, unpack } from '@/lib/protocol/json';
import { openDatabase, type Origin, type Schema, type Summary } from './database';

/** A conversation as the database holds it. The next write or read transfers only what differs. */
export interface Stored {
  readonly conversation: Conversation;
  readonly summary: Summary;
}

/** Few enough that copying a page to or from the database is never a long task. */
const ROWS_PER_PAGE = 200;
const STORES = ['summaries', 'heads', 'pages'] as const;

type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, typeof STORES, Mode>;
export type Writing = Transaction<'readwrite'>;

/** All of the work is kept or none of it, so a tab that dies in the middle leaves the last save whole. */
export async function transact<Mode extends 'readonly' | 'readwrite', Result>(
  mode: Mode,
  work: (transaction: Transaction<Mode>) => Promise<Result>,
): Promise<Result> {
  const transaction = (await openDatabase()).transaction(STORES, mode);
  const [result] = await Promise.all([work(transaction), transaction.done]);
  return result;
}

export async function readSummaries(): Promise<Summary[]> {
  return (await openDatabase()).getAll('summaries');
}

export async function readStored(
  transaction: Transaction<'readonly'> | Writing,
  id: string,
  known?: Stored,
): Promise<Stored | undefined> {
  const summary = await transaction.objectStore('summaries').get(id);
  if (!summary) return undefined;
  if (summary.revision === known?.summary.revision) return { ...known, summary };
  const first = known?.summary.pages ?? 0;
  const [head, ...pages] = await Promise.all([
    transaction.objectStore('heads').get(id),
    ...Array.from({ length: summary.pages - first }, (_, n) =>
      transaction.objectStore('pages').get([id, first + n]),
    ),
  ]);
  if (!head || !pages.every((page) => page !== undefined))
    throw new Error('Some of its records are missing.');
  const tree = appendPages(known?.conversation.tree ?? EMPTY_TREE, pages.map(unpack));
  return { conversation: { ...unpack(head), tree }, summary };
}

/** The conversation's tree must have grown from that of `present`. */
export async function writeStored(
  transaction: Writing,
  conversation: Conversation,
  present?: Stored,
  origin?: Origin,
): Promise<Stored> {
  const { tree, ...head } = conversation;
  const { id, title } = head;
  let { pages = 0, revision = 0 } = present?.summary ?? {};
  for (const page of pagesAfter(tree, present?.conversation.tree ?? EMPTY_TREE)) {
    await transaction.objectStore('pages').put(pack(page), [id, pages++]);
  }
  const messages = pathTo(tree, branchOf(conversation).head).length;
  const summary = {
    ...present?.summary,
    ...(origin && { origin }),
    id,
    title,
    updatedAt: Date.now(),
    messages,
    revision: ++revision,
    pages,
  };
  await Promise.all([
    transaction.objectStore('heads').put(pack(head)),
    transaction.objectStore('summaries').put(summary),
  ]);
  return { conversation, summary };
}

/** False where the database holds no such conversation. */
export async function markStored(
  transaction: Writing,
  id: string,
  times: Partial<Pick<Summary, 'updatedAt' | 'deletedAt'>>,
): Promise<boolean> {
  const summary = await transaction.objectStore('summaries').get(id);
  if (summary) await transaction.objectStore('summaries').put({ ...summary, ...times });
  return summary !== undefined;
}

/** Gives the ids of those that it erased. */
export async function eraseStored(
  transaction: Writing,
  isDoomed: (summary: Summary) => boolean,
): Promise<string[]> {
  const ids = (await transaction.objectStore('summaries').getAll()).filter(isDoomed).map(({ id }) => id);
  await Promise.all(
    ids.flatMap((id) => [
      transaction.objectStore('summaries').delete(id),
      transaction.objectStore('heads').delete(id),
      transaction.objectStore('pages').delete(IDBKeyRange.bound([id, 0], [id, Infinity])),
    ]),
  );
  return ids;
}

function* pagesAfter(tree: Tree, saved: Tree): Generator<Tree> {
  for (let offset = 0; ; offset += ROWS_PER_PAGE) {
    const slice = <Row>(rows: readonly Row[], { length }: readonly Row[]): Row[] =>
      rows.slice(length + offset, length + offset + ROWS_PER_PAGE);
    const page = {
      messages: slice(tree.messages, saved.messages),
      setups: slice(tree.setups, saved.setups),
      nodes: slice(tree.nodes, saved.nodes),
      exchanges: slice(tree.exchanges, saved.exchanges),
    };
    if (Object.values(page).every((rows) => rows.length === 0)) return;
    yield page;
  }
}
