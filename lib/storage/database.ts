import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Tree } from '@/lib/conversation/tree';
import type { Packed } from '@/lib/protocol/json';

/** The named files that a conversation was read from. It stays in this browser: no file or link holds it. */
export interface Origin {
  readonly bytes: number;
  readonly digest: string;
  /** The conversation's place among those of the files. */
  readonly index: number;
  readonly isAlone: boolean;
}

/** What the list of conversations shows, and what a save checks before it writes. */
export interface Summary {
  readonly id: string;
  readonly title: string;
  readonly updatedAt: number;
  readonly messages: number;
  /** Counts the saves, so that a tab can tell when another has saved since it last looked. */
  readonly revision: number;
  readonly pages: number;
  /** Set while it is in the bin. */
  readonly deletedAt?: number;
  readonly origin?: Origin;
}

export interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  /** The part of a conversation that changes, rewritten by every save. */
  heads: { key: string; value: Packed<Omit<Conversation, 'tree'>> };
  /** The tree, which only grows: a save adds pages for its new rows. */
  pages: { key: [conversation: string, page: number]; value: Packed<Tree> };
}

export type Database = IDBPDatabase<Schema>;

const DATABASE_NAME = 'loopstep';

/** The step at index `n` takes the database from version `n` to `n + 1`. A released step never changes. */
const MIGRATIONS: readonly ((database: Database) => void)[] = [
  (database) => {
    database.createObjectStore('summaries', { keyPath: 'id' });
    database.createObjectStore('heads', { keyPath: 'id' });
    database.createObjectStore('pages');
  },
];

export const openDatabase = connector(DATABASE_NAME, MIGRATIONS, 'conversations');

/** Gives the function that opens a database, and brings it up to date. `contents` names what it holds, for errors. */
export function connector<Stores extends DBSchema>(
  name: string,
  migrations: readonly ((database: IDBPDatabase<Stores>) => void)[],
  contents: string,
): () => Promise<IDBPDatabase<Stores>> {
  let connection: Promise<IDBPDatabase<Stores>> | undefined;
  const close = async (): Promise<void> => {
    const closing = connection;
    connection = undefined;
    (await closing)?.close();
  };
  return () =>
    (connection ??= openDB<Stores>(name, migrations.length, {
      upgrade(database, from) {
        for (const migrate of migrations.slice(from)) migrate(database);
      },
      // A newer Loopstep in another tab is waiting to upgrade.
      blocking: () => void close(),
      terminated: () => (connection = undefined),
    }).catch((error: unknown) => {
      connection = undefined;
      if (!(error instanceof DOMException && error.name === 'VersionError')) throw error;
      throw new Error(
        `This browser holds ${contents} from a newer Loopstep. They are untouched: update to open them.`,
      );
    }));
}
