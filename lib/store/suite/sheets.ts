// The suites that this tab has opened: reading, changing and saving them, and laying out their results.
import { create } from 'zustand';
import { newId } from '@/lib/conversation/id';
import { Unreadable } from '@/lib/formats/limits';
import { doSuiteJobAside } from '@/lib/platform/suite-browser';
import { messageOf } from '@/lib/protocol/failure';
import { reasonOf } from '@/lib/storage/library';
import * as storage from '@/lib/suites/saved';
import type { Definition, ListedSuite, Report, SuiteLink } from '@/lib/suites/saved';
import type { SuiteFile } from '@/lib/suites/file';
import { judge } from '@/lib/suites/judge';
import { openChecked, type OpenedSuite } from '@/lib/suites/read';
import { repeatSuite } from '@/lib/suites/repeat';
import { emptyTable, layoutOfFile, withRecords } from '@/lib/suites/table';
import type { Layout, RunRecord, Table } from '@/lib/suites/table';
import type { Cell } from '@/lib/suites/suite';
import { queue } from '@/lib/util/queue';
import { useLocalServer } from '../local-server';
import { notify, notifyError } from '../notices';
import { mcpTools } from '../tool-servers';
import { reportsUnderWay } from './under-way';

export type { Definition, Report };

/** What a definition says. A repeat has no file. */
export interface Reading {
  readonly layout: Layout;
  readonly opened?: OpenedSuite;
}

/** An open suite. */
export interface Sheet extends ListedSuite {
  readonly definition: Definition;
  /** While the text has a `problem`, the last reading of it that had none. */
  readonly reading?: Reading;
  readonly problem?: { readonly reason: string; readonly line?: number };
  /** The definition that was last read. While it is not the present one, a reading is to come. */
  readonly settled?: Definition;
  /** What its file now holds, where that changed while the page had changes of its own. */
  readonly conflict?: string;
  readonly saveFailure?: string;
  /** The latest first. */
  readonly reports: readonly Report[];
  /** The report whose `records` fill the `table`. */
  readonly shown?: string;
  readonly records: readonly RunRecord[];
  readonly table: Table;
  /** Present while it runs. */
  readonly controller?: AbortController;
  /** The reports that some tab was making when `reports` were last read. */
  readonly underWay?: readonly string[];
}

export interface Selected extends Cell {
  /** By default the first run that went wrong. */
  readonly number?: number;
}

interface SuitesState {
  /** Undefined until the saved suites have been listed. */
  readonly listed?: readonly ListedSuite[];
  readonly sheets: Readonly<Record<string, Sheet>>;
  readonly current?: string;
  readonly selected?: Selected;
  readonly showsText: boolean;
}

export const useSuites = create<SuitesState>(() => ({ sheets: {}, showsText: false }));

const currentOf = ({ sheets, current = '' }: SuitesState): Sheet | undefined => sheets[current];

export const useSheet = (): Sheet | undefined => useSuites(currentOf);
export const currentSheet = (): Sheet | undefined => currentOf(useSuites.getState());
export const sheetOf = (id: string): Sheet | undefined => useSuites.getState().sheets[id];

export const linkOf = ({ definition }: Pick<Sheet, 'definition'>): SuiteLink | undefined =>
  definition.kind === 'text' ? definition.link : undefined;

export const textOf = ({ definition }: Sheet): string => (definition.kind === 'text' ? definition.text : '');

const REPEAT_PREFIX = 'repeat:';

export const newRepeatId = (): string => REPEAT_PREFIX + newId();
export const isRepeatId = (id: string): boolean => id.startsWith(REPEAT_PREFIX);

export const selectCell = (selected: Selected | undefined): void =>
  useSuites.setState({ selected, showsText: false });

export function updateSheet(id: string, change: (sheet: Sheet) => Partial<Sheet>): void {
  const { sheets } = useSuites.getState();
  const sheet = sheets[id];
  if (sheet) useSuites.setState({ sheets: { ...sheets, [id]: { ...sheet, ...change(sheet) } } });
}

async function read(definition: Definition): Promise<Reading> {
  if (definition.kind === 'text') return (await readText(definition)).reading;
  const { conversation, plan } = definition;
  return { layout: { suite: repeatSuite(conversation, plan), marksOf: () => ({ sent: '', expected: '' }) } };
}

/** With `after`, of the text once it has been changed to say that. */
export async function readText(
  { text, link }: { readonly text: string; readonly link?: SuiteLink },
  after?: SuiteFile,
): Promise<{ text: string; reading: Reading }> {
  const fromMcp = link && useLocalServer.getState().status === 'connected' ? await mcpTools() : [];
  const outcome = await doSuiteJobAside({ text, after, named: link?.tools, fromMcp });
  if ('problem' in outcome) throw new Unreadable(outcome.problem.reason, outcome.problem.line);
  const opened = openChecked(outcome.checked, fromMcp);
  return { text: outcome.text, reading: { opened, layout: layoutOfFile(opened) } };
}

function titleOf(definition: Definition, reading: Reading | undefined): string {
  if (definition.kind === 'repeat') return `Repeat of ${definition.conversation.title}`;
  return (definition.link ? undefined : reading?.opened?.file.name) ?? definition.name ?? 'Untitled suite';
}

const tableOf = (reading: Reading | undefined, records: readonly RunRecord[]): Table =>
  reading ? withRecords(emptyTable(reading.layout.suite), reading.layout, records) : [];

const inTurn = queue();

/** One at a time, so that a text which is outdated before its turn comes is never read. */
const reread = (id: string): Promise<void> => inTurn(() => settle(id));

/** Brings the reading and the table up to the definition. */
async function settle(id: string, known?: Reading): Promise<void> {
  const { definition, settled } = sheetOf(id) ?? {};
  if (!definition || definition === settled) return;
  const outcome = await (known ? Promise.resolve(known) : read(definition)).then(
    (reading) => ({ reading, problem: undefined }),
    (error: unknown) => ({ problem: error instanceof Unreadable ? error : { reason: messageOf(error) } }),
  );
  if (sheetOf(id)?.definition !== definition) return;
  updateSheet(id, (sheet) => {
    const { reading, problem } = { ...sheet, ...outcome };
    return {
      reading,
      problem,
      settled: definition,
      title: titleOf(definition, reading),
      table: tableOf(reading, sheet.records),
    };
  });
  judgeAfresh(id).catch(notifyError);
}

/** Changes what the suite is, and saves it. `reading` spares a second reading of the same. */
export async function define(id: string, definition: Definition, reading?: Reading): Promise<void> {
  updateSheet(id, () => ({ definition }));
  await (reading ? settle(id, reading) : reread(id));
  await save(id);
}

const TYPING_PAUSE_MS = 300;
let typing: ReturnType<typeof setTimeout> | undefined;

/** Each keystroke is saved, but the text is read only in a pause. */
export function typeText(id: string, text: string): void {
  updateSheet(id, ({ definition }) =>
    definition.kind === 'text' ? { definition: { ...definition, text } } : {},
  );
  void save(id);
  clearTimeout(typing);
  typing = setTimeout(() => void reread(id).then(() => save(id)), TYPING_PAUSE_MS);
}

/** For what must act on the text as it is now, and not as it was at the last pause. */
export async function settledSheet(id: string): Promise<Sheet & { reading: Reading }> {
  while (sheetOf(id)?.settled !== sheetOf(id)?.definition) await reread(id);
  const sheet = sheetOf(id);
  if (!sheet?.reading || sheet.problem)
    throw new Error(`Mend the suite's text first. ${sheet?.problem?.reason ?? ''}`);
  return { ...sheet, reading: sheet.reading };
}

let saving: Promise<void> = Promise.resolve();
const saved = new WeakMap<Definition, string>();

function save(id: string): Promise<void> {
  const write = async (): Promise<void> => {
    const sheet = sheetOf(id);
    if (!sheet || saved.get(sheet.definition) === sheet.title) return;
    const { title, definition } = sheet;
    const listed = { id, title, updatedAt: Date.now(), revision: sheet.revision + 1 };
    if (!(await storage.saveSuite(listed, definition))) {
      await setAside(id, definition);
      return write();
    }
    saved.set(definition, title);
    updateSheet(id, () => ({ revision: listed.revision, saveFailure: undefined }));
    await listSuites();
  };
  return (saving = saving
    .then(write)
    .catch((error) => updateSheet(id, () => ({ saveFailure: reasonOf(error) }))));
}

/** Another tab has saved this suite meanwhile. What it wrote is kept as a suite of its own. */
async function setAside(id: string, ours: Definition): Promise<void> {
  const { listed, definition } = (await storage.loadSuite(id)) ?? {};
  updateSheet(id, () => ({ revision: listed?.revision ?? 0 }));
  if (!listed || definition?.kind !== 'text' || ours.kind !== 'text') return;
  if (definition.text === ours.text || definition.text === definition.link?.text) return;
  const title = `${listed.title} (from another tab)`;
  await storage.saveSuite(
    { ...listed, id: newId(), title },
    { kind: 'text', text: definition.text, name: title },
  );
  notify(`Another tab changed this suite too. Its text is kept as "${title}".`, { lasting: true });
}

async function listSuites(): Promise<void> {
  useSuites.setState({ listed: await storage.listSuites() });
}

function show(sheet: Sheet): void {
  useSuites.setState(({ sheets, current }) => ({
    // One that runs, or could not be saved, has to stay in memory.
    sheets: {
      ...Object.fromEntries(
        Object.entries(sheets).filter(([, other]) => other.controller ?? other.saveFailure ?? linkOf(other)),
      ),
      [sheet.id]: sheet,
    },
    current: sheet.id,
    ...(current !== sheet.id && { selected: undefined, showsText: false }),
  }));
}

const NO_RESULTS = { reports: [], records: [], table: [] };

/** Opens a new suite, or gives the one of this id a new definition. */
export async function createSuite(definition: Definition, id = newId(), reading?: Reading): Promise<string> {
  await saving;
  if (!(await openSuite(id).catch(() => false)))
    show({ id, title: '', updatedAt: 0, revision: 0, definition, ...NO_RESULTS });
  await define(id, definition, reading);
  return id;
}

/** Also takes up what another tab has saved. False where this browser holds no such suite. */
export async function openSuite(id: string, isStillWanted = (): boolean => true): Promise<boolean> {
  await saving;
  // Asked first, so that a report which is no longer under way is read with its ending.
  const underWay = await reportsUnderWay();
  const reportsBefore = sheetOf(id)?.reports;
  const [stored, storedReports] = await Promise.all([storage.loadSuite(id), storage.listReports(id)]);
  if (!isStillWanted()) return false;
  const held = sheetOf(id);
  // A run may have ended since the database was read.
  const reports = held && held.reports !== reportsBefore ? held.reports : storedReports;
  if (held && (!stored || held.controller || held.saveFailure || held.revision >= stored.listed.revision)) {
    show(held.controller || held.saveFailure ? held : { ...held, reports, underWay });
  } else if (stored) {
    saved.set(stored.definition, stored.listed.title);
    show({ ...NO_RESULTS, ...held, ...stored.listed, definition: stored.definition, reports, underWay });
    await reread(id);
  } else return false;
  await catchUp(id, held?.reports ?? []);
  return true;
}

/** Shows the runs that were saved since the reports were as `before`. An earlier one that was chosen stays shown. */
async function catchUp(id: string, before: readonly Report[]): Promise<void> {
  const { reports = [], shown, controller } = sheetOf(id) ?? {};
  const isShown = (report: Report): boolean => report.id === shown;
  const wanted = (shown !== before[0]?.id && reports.find(isShown)) || reports[0];
  if (!wanted || controller || (isShown(wanted) && before.find(isShown)?.ending)) return;
  await showReport(id, wanted.id);
}

/** Whether another tab is making the report that is shown. */
export const isRunningElsewhere = ({ reports, shown, underWay, controller }: Sheet): boolean =>
  !controller && reports.some(({ id, ending }) => id === shown && !ending && underWay?.includes(id));

/** On coming to the Suite view, or back to the tab. */
export async function resumeSuites(): Promise<void> {
  await listSuites().catch((error: unknown) => {
    useSuites.setState({ listed: [] });
    throw error;
  });
  const { current, listed } = useSuites.getState();
  const id = current ?? listed?.[0]?.id;
  if (id) await openSuite(id, () => useSuites.getState().current === current);
}

export async function deleteSuite(id: string): Promise<void> {
  sheetOf(id)?.controller?.abort();
  useSuites.setState(({ sheets: { [id]: _deleted, ...sheets } }) => ({ sheets, current: undefined }));
  await saving;
  await storage.deleteSuite(id);
  await resumeSuites();
}

export async function showReport(id: string, shown: string): Promise<void> {
  const records = await storage.loadRuns(shown);
  updateSheet(id, ({ reading, controller }) =>
    controller ? {} : { shown, records, table: tableOf(reading, records) },
  );
  judgeAfresh(id).catch(notifyError);
}

/** Adds records to a report that is shown, each in the place of any with its index. */
export function showRecords(id: string, report: string, added: readonly RunRecord[]): void {
  const indices = new Set(added.map(({ index }) => index));
  updateSheet(id, ({ shown, reading, records, table }) => {
    if (shown !== report || !reading) return {};
    return {
      records: [...records.filter(({ index }) => !indices.has(index)), ...added],
      table: withRecords(table, reading.layout, added),
    };
  });
}

const JUDGED_AT_A_TIME = 200;

/** A run's conversation is saved, so a change to what is expected costs no request. */
export async function judgeAfresh(id: string): Promise<void> {
  const { reading, table = [], reports, shown } = sheetOf(id) ?? {};
  const report = reports?.find((each) => each.id === shown);
  if (!reading || !report) return;
  const judged: RunRecord[] = [];
  for (const runs of table.flat()) {
    if (runs?.changed !== 'expected') continue;
    const { expect } = reading.layout.suite.trialOf(runs.cell);
    for (const old of runs.runs) {
      const conversation = await storage.loadRunConversation(report.id, old.index);
      if (!conversation || sheetOf(id)?.reading !== reading) return;
      const judgement = old.isCutShort ? {} : judge(conversation, expect, old.from);
      const record = { ...old, ...judgement, ...reading.layout.marksOf(runs.cell) };
      judged.push(record);
      await storage.saveRun(report, record);
    }
    if (judged.length >= JUDGED_AT_A_TIME) showRecords(id, report.id, judged.splice(0));
  }
  if (judged.length > 0) showRecords(id, report.id, judged);
}
