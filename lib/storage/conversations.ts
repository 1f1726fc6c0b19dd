import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { EMPTY_TREE, pathTo, type Tree } from '@/lib/conversation/tree';
import { openDatabase, type Summary } from './database';

/** A conversation as the database holds it. The next save or load transfers only what differs. */
export interface Stored {
  readonly conversation: Conversation;
  readonly revision: number;
  readonly pages: number;
}

/** Another tab has saved the conversation since this one read it. */
export class SaveConflict extends Error {}

/** Few enough that copying a page to or from the database is never a long task. */
const ROWS_PER_PAGE = 200;
const STORES = ['summaries', 'heads', 'pages'] as const;

export async function listConversations(): Promise<Summary[]> {
  const summaries = await (await openDatabase()).getAll('summaries');
  return summaries.filter(({ deletedAt }) => !deletedAt).sort((a, b) => b.updatedAt - a.updatedAt);
}

export async function loadConversation(id: string, known?: Stored): Promise<Stored | undefined> {
  const transaction = (await openDatabase()).transaction(STORES);
  const [summary, head] = await Promise.all([
    transaction.objectStore('summaries').get(id),
    transaction.objectStore('heads').get(id),
  ]);
  if (!summary || !head) return undefined;
  const first = known?.pages ?? 0;
  const pages = await Promise.all(
    Array.from({ length: summary.pages - first }, (_, n) =>
      transaction.objectStore('pages').get([id, first + n]),
    ),
  );
  const tree = joinPages([
    known?.conversation.tree ?? EMPTY_TREE,
    ...pages.filter((page) => page !== undefined),
  ]);
  return { conversation: { ...head, tree }, revision: summary.revision, pages: summary.pages };
}

/** One transaction, so a tab that dies in the middle leaves the last save whole. */
export async function saveConversation(conversation: Conversation, stored?: Stored): Promise<Stored> {
  const { tree, ...head } = conversation;
  const { id, title } = head;
  const transaction = (await openDatabase()).transaction(STORES, 'readwrite');

  const write = async (): Promise<Stored> => {
    const present = await transaction.objectStore('summaries').get(id);
    if (present && present.revision !== stored?.revision) throw new SaveConflict();
    const base = present && stored;
    let pages = base?.pages ?? 0;
    for (const page of pagesAfter(tree, base?.conversation.tree ?? EMPTY_TREE)) {
      await transaction.objectStore('pages').put(page, [id, pages++]);
    }
    const revision = (stored?.revision ?? 0) + 1;
    const messages = pathTo(tree, branchOf(conversation).head).length;
    await Promise.all([
      transaction.objectStore('heads').put(head),
      transaction
        .objectStore('summaries')
        .put({ id, title, updatedAt: Date.now(), messages, revision, pages }),
    ]);
    return { conversation, revision, pages };
  };
  const [saved] = await Promise.all([write(), transaction.done]);
  return saved;
}

export async function markDeleted(id: string, deleted: boolean): Promise<void> {
  const { store, done } = (await openDatabase()).transaction('summaries', 'readwrite');
  const summary = await store.get(id);
  await Promise.all([
    summary && store.put({ ...summary, deletedAt: deleted ? Date.now() : undefined }),
    done,
  ]);
}

/** Frees the space of conversations that were deleted before this time. */
export async function purgeDeleted(before: number): Promise<void> {
  const transaction = (await openDatabase()).transaction(STORES, 'readwrite');
  const summaries = await transaction.objectStore('summaries').getAll();
  const removals = summaries
    .filter(({ deletedAt }) => deletedAt !== undefined && deletedAt <= before)
    .flatMap(({ id }) => [
      transaction.objectStore('summaries').delete(id),
      transaction.objectStore('heads').delete(id),
      transaction.objectStore('pages').delete(IDBKeyRange.bound([id, 0], [id, Infinity])),
    ]);
  await Promise.all([...removals, transaction.done]);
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

function joinPages(pages: readonly Tree[]): Tree {
  return {
    messages: pages.flatMap((page) => page.messages),
    setups: pages.flatMap((page) => page.setups),
    nodes: pages.flatMap((page) => page.nodes),
    exchanges: pages.flatMap((page) => page.exchanges),
  };
}
