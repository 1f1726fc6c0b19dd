// Saved suites and their results. They have a database of their own, so the conversations' stays at version 1.
import type { DBSchema, IDBPDatabase } from 'idb';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Spending } from '@/lib/experiments/budget';
import type { NamedTools } from '@/lib/local-api/suites';
import { pack, unpack, type Packed } from '@/lib/protocol/json';
import type { RepeatPlan } from './repeat';
import type { RunRecord } from './table';
import type { SuiteEnding } from './run';
import { connector } from '@/lib/storage/database';

export interface ListedSuite {
  readonly id: string;
  readonly title: string;
  readonly updatedAt: number;
  /** Counts the saves, so that a tab can tell when another has saved since it last looked. */
  readonly revision: number;
}

/** A file that the command line named. */
export interface SuiteLink {
  readonly path: string;
  /** What it held when it was last read or written. */
  readonly text: string;
  readonly tools: NamedTools;
}

export type Definition =
  | { readonly kind: 'text'; readonly text: string; readonly name?: string; readonly link?: SuiteLink }
  /** The conversation is a copy, as it stood when the repeat began. */
  | { readonly kind: 'repeat'; readonly conversation: Conversation; readonly plan: RepeatPlan };

/** One running of a suite. */
export interface Report {
  readonly id: string;
  readonly suite: string;
  readonly source: 'api' | 'simulator';
  readonly startedAt: number;
  readonly planned: number;
  readonly dollarLimit: number;
  readonly spending: Spending;
  /** Absent while it is under way, and where its tab was closed first. */
  readonly ending?: SuiteEnding;
}

type RunKey = [report: string, index: number];

interface Schema extends DBSchema {
  suites: { key: string; value: ListedSuite };
  definitions: { key: string; value: Packed<Definition> };
  reports: { key: string; value: Report; indexes: { suite: string } };
  runs: { key: RunKey; value: RunRecord };
  /** Read only when a run is opened or judged afresh. A repeat's hold just the rows that they added to its tree. */
  conversations: { key: RunKey; value: Packed<Conversation> };
}

type Database = IDBPDatabase<Schema>;

export const SUITES_DATABASE = 'loopstep-suites';

/** The step at index `n` takes the database from version `n` to `n + 1`. A released step never changes. */
const MIGRATIONS: readonly ((database: Database) => void)[] = [
  (database) => {
    database.createObjectStore('suites', { keyPath: 'id' });
    database.createObjectStore('definitions');
    database.createObjectStore('reports', { keyPath: 'id' }).createIndex('suite', 'suite');
    database.createObjectStore('runs');
    database.createObjectStore('conversations');
  },
];

const openSuites = connector(SUITES_DATABASE, MIGRATIONS, 'suites');

const runsIn = (report: string): IDBKeyRange => IDBKeyRange.bound([report, 0], [report, Infinity]);

/** The latest first. */
export async function listSuites(): Promise<ListedSuite[]> {
  return (await (await openSuites()).getAll('suites')).sort((a, b) => b.updatedAt - a.updatedAt);
}

export async function loadSuite(
  id: string,
): Promise<{ listed: ListedSuite; definition: Definition } | undefined> {
  const transaction = (await openSuites()).transaction(['suites', 'definitions']);
  const [listed, packed] = await Promise.all([
    transaction.objectStore('suites').get(id),
    transaction.objectStore('definitions').get(id),
  ]);
  return listed && packed && { listed, definition: unpack<Definition>(packed) };
}

/** Saves the next revision. False where another tab has saved one first. */
export async function saveSuite(listed: ListedSuite, definition: Definition): Promise<boolean> {
  const transaction = (await openSuites()).transaction(['suites', 'definitions'], 'readwrite');
  const stored = await transaction.objectStore('suites').get(listed.id);
  if (stored && stored.revision >= listed.revision) return false;
  await Promise.all([
    transaction.objectStore('suites').put(listed),
    transaction.objectStore('definitions').put(pack(definition), listed.id),
    transaction.done,
  ]);
  return true;
}

export async function deleteSuite(id: string): Promise<void> {
  for (const report of await listReports(id)) await deleteReport(report.id);
  const transaction = (await openSuites()).transaction(['suites', 'definitions'], 'readwrite');
  await Promise.all([
    transaction.objectStore('suites').delete(id),
    transaction.objectStore('definitions').delete(id),
    transaction.done,
  ]);
}

/** The latest first. */
export async function listReports(suite: string): Promise<Report[]> {
  const reports = await (await openSuites()).getAllFromIndex('reports', 'suite', suite);
  return reports.sort((a, b) => b.startedAt - a.startedAt);
}

export async function saveReport(report: Report): Promise<void> {
  await (await openSuites()).put('reports', report);
}

/** Gives the one of this id that is saved, which is this one only if there was none. */
export async function addReport(report: Report): Promise<Report> {
  const held = await (await openSuites()).get('reports', report.id);
  if (!held) await saveReport(report);
  return held ?? report;
}

export async function deleteReport(id: string): Promise<void> {
  const transaction = (await openSuites()).transaction(['reports', 'runs', 'conversations'], 'readwrite');
  await Promise.all([
    transaction.objectStore('reports').delete(id),
    transaction.objectStore('runs').delete(runsIn(id)),
    transaction.objectStore('conversations').delete(runsIn(id)),
    transaction.done,
  ]);
}

/** A run is saved with what has been spent so far, so a tab that is closed loses only the runs under way. */
export async function saveRun(report: Report, record: RunRecord, conversation?: Conversation): Promise<void> {
  const transaction = (await openSuites()).transaction(['reports', 'runs', 'conversations'], 'readwrite');
  const key: RunKey = [report.id, record.index];
  await Promise.all([
    transaction.objectStore('runs').put(record, key),
    conversation && transaction.objectStore('reports').put(report),
    conversation && transaction.objectStore('conversations').put(pack(conversation), key),
    transaction.done,
  ]);
}

const RUNS_A_PAGE = 1000;

/** A page at a time, since each is unpacked on the page's own thread. */
export async function loadRuns(report: string): Promise<RunRecord[]> {
  const records: RunRecord[] = [];
  for (;;) {
    const rest = IDBKeyRange.bound([report, records.at(-1)?.index ?? -1], [report, Infinity], true);
    const page = await (await openSuites()).getAll('runs', rest, RUNS_A_PAGE);
    records.push(...page);
    if (page.length < RUNS_A_PAGE) return records;
  }
}

export async function loadRunConversation(report: string, index: number): Promise<Conversation | undefined> {
  const packed = await (await openSuites()).get('conversations', [report, index]);
  return packed && unpack<Conversation>(packed);
}
