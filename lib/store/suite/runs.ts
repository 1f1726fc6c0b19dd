// Running a suite in the page, and leading from a run to the Loop view.
import { create } from 'zustand';
import type { BranchId, Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { appendPage, EMPTY_TREE, type Tree } from '@/lib/conversation/tree';
import { NOTHING_SPENT } from '@/lib/experiments/budget';
import { graft } from '@/lib/experiments/graft';
import { messageOf } from '@/lib/protocol/failure';
import { simulatorSource } from '@/lib/simulator';
import { reasonOf } from '@/lib/storage/library';
import * as storage from '@/lib/suites/saved';
import type { Spot } from '@/lib/suites/judge';
import { needsOf } from '@/lib/suites/needs';
import { repeatSuite, type RepeatPlan } from '@/lib/suites/repeat';
import { emptyTable, recordOf, type RunRecord } from '@/lib/suites/table';
import { DEFAULT_CONCURRENCY, DEFAULT_DOLLAR_LIMIT, runSuite } from '@/lib/suites/run';
import type { SuiteEnding, SuiteHost, SuiteTerms } from '@/lib/suites/run';
import { plural } from '@/lib/util/count';
import { queue } from '@/lib/util/queue';
import { abandonActivity } from '../activity';
import { openConversation, openSaved } from '../library';
import { apiSource } from '../model';
import { goToBranch } from '../navigation';
import { notify, notifyError } from '../notices';
import { holdPage, inPlace } from '../place';
import { closeDialog, showView, useUi } from '../ui';
import { currentConversation, updateConversation } from '../workbench';
import { allowingRealCalls } from './real-tools';
import {
  createSuite,
  judgeAfresh,
  newRepeatId,
  openSuite,
  settledSheet,
  sheetOf,
  showRecords,
  updateSheet,
  useSuites,
} from './sheets';
import type { Definition, Report, Selected, Sheet } from './sheets';
import { markUnderWay } from './under-way';

export interface RunTerms extends SuiteTerms {
  readonly source: Report['source'];
  /** How many calls may go to a module or an MCP server. */
  readonly realCalls: number;
}

const REPEAT_DOLLAR_LIMIT = 1;

/** What the last run was given, for the next to start from. Nothing that was allowed is remembered. */
export const useLastTerms = create(() => ({
  concurrency: DEFAULT_CONCURRENCY,
  dollarLimits: { text: DEFAULT_DOLLAR_LIMIT, repeat: REPEAT_DOLLAR_LIMIT },
  repeat: { models: [] as readonly string[], runs: 10, maxRequests: 5 },
}));

const REDRAW_MS = 200;
/** For each model source, so that trying the simulator never pushes out what was paid for. */
const REPORTS_KEPT = 10;

/** Runs that the database refused, by report and index. */
const unsaved = new Map<string, Conversation>();

const baseOf = (definition: Definition): Tree =>
  definition.kind === 'repeat' ? definition.conversation.tree : EMPTY_TREE;

const rowsBeyond = (base: Tree, tree: Tree): Tree => ({
  messages: tree.messages.slice(base.messages.length),
  setups: tree.setups.slice(base.setups.length),
  nodes: tree.nodes.slice(base.nodes.length),
  exchanges: tree.exchanges.slice(base.exchanges.length),
});

/** Resolves once the runs have begun. They go on while another suite or view is open. */
export async function startSuite(id: string, terms: RunTerms): Promise<void> {
  const api = terms.source === 'api' ? await apiSource() : undefined;
  const { definition, reading, title } = await settledSheet(id);
  // The second click of a double click.
  if (sheetOf(id)?.controller) return;
  const { layout } = reading;
  const suite =
    api && definition.kind === 'repeat'
      ? repeatSuite(definition.conversation, definition.plan, true)
      : layout.suite;
  const controller = new AbortController();
  let report: Report = {
    id: newId(),
    suite: id,
    source: terms.source,
    startedAt: Date.now(),
    planned: suite.cases.length * suite.variants.length * suite.runs,
    dollarLimit: terms.dollarLimit,
    spending: NOTHING_SPENT,
  };
  const table = emptyTable(layout.suite);
  updateSheet(id, ({ reports }) => ({
    controller,
    reports: [report, ...reports],
    shown: report.id,
    records: [],
    table,
  }));

  let ended = 0;
  const arrived: RunRecord[] = [];
  let wasOnScreen = false;
  const redraw = (): void => {
    // Runs that may be spending money do not go on unannounced.
    if (wasOnScreen && !isOnScreen(id)) announce(id, `"${title}" goes on.`);
    wasOnScreen = isOnScreen(id);
    if (arrived.length > 0) showRecords(id, report.id, arrived.splice(0));
    if (sheetOf(id)?.reports[0] !== report)
      updateSheet(id, ({ reports }) => ({
        reports: reports.map((each) => (each.id === report.id ? report : each)),
      }));
  };
  const host: SuiteHost = {
    modelFor: (conversation) => api ?? simulatorSource(conversation),
    resultSources: allowingRealCalls(terms.realCalls, (reason) => controller.abort(new Error(reason))),
    onSpend: (spending) => (report = { ...report, spending }),
    onWait: (seconds, reason) =>
      notify(`Trying again in ${plural(Math.ceil(seconds), 'second')}. ${reason}`, { topic: 'suite-wait' }),
    // Waiting for the database also gives the page its turn between runs.
    async onRun(run) {
      if (!sheetOf(id)) return;
      const record = recordOf(run, ended++, layout);
      const kept = { ...run.conversation, tree: rowsBeyond(baseOf(definition), run.conversation.tree) };
      await storage.saveRun(report, record, kept).catch((error: unknown) => {
        unsaved.set(`${report.id} ${record.index}`, kept);
        updateSheet(id, () => ({ saveFailure: reasonOf(error) }));
      });
      arrived.push(record);
    },
  };

  const finish = async (ending: SuiteEnding): Promise<void> => {
    const { reason } = controller.signal as { reason?: Error };
    const detail = reason && reason.name !== 'AbortError' ? reason.message : ending.detail;
    report = { ...report, ending: { ...ending, detail } };
    clearInterval(redrawing);
    removeEventListener('beforeunload', askBeforeLeaving);
    redraw();
    updateSheet(id, () => ({ controller: undefined }));
    if (!sheetOf(id)) return;
    if (!isOnScreen(id)) announce(id, `"${title}" has ended.`);
    await storage.saveReport(report);
    await dropOldReports(id, report.source);
    await judgeAfresh(id);
  };
  const redrawing = setInterval(redraw, REDRAW_MS);
  // A suite cannot be taken up again, so finishing it would mean paying anew for what has run.
  const askBeforeLeaving = (event: Event): void => event.preventDefault();
  if (api) addEventListener('beforeunload', askBeforeLeaving);
  const work = holdPage(runSuite(suite, terms, host, controller.signal))
    .catch((error: unknown): SuiteEnding => {
      controller.abort();
      return { kind: 'stopped', detail: messageOf(error) };
    })
    .then(finish)
    .catch(notifyError);
  markUnderWay(report.id, work);
}

const isOnScreen = (id: string): boolean =>
  useUi.getState().view === 'suite' && useSuites.getState().current === id;

function announce(id: string, news: string): void {
  const run = (): void => void openSuite(id).then(() => showView('suite'), notifyError);
  notify(news, { topic: id, action: { label: 'Show', run } });
}

/** Starts on the simulator with no question, unless the suite has real tools or cannot run. */
export async function startIfFree(id: string): Promise<boolean> {
  const { realTools, objection } = await needsOf((await settledSheet(id)).reading.layout.suite);
  if (objection ?? realTools.length > 0) return false;
  await startSuite(id, {
    source: 'simulator',
    concurrency: DEFAULT_CONCURRENCY,
    dollarLimit: 0,
    realCalls: 0,
  });
  return true;
}

/** Each repeat is a suite of its own, since its runs grow from the conversation as it stood. */
export async function startRepeat(
  conversation: Conversation,
  plan: RepeatPlan,
  terms: RunTerms,
): Promise<void> {
  // A missing key leaves the form as it was typed, and no empty suite behind.
  if (terms.source === 'api') await inPlace(apiSource());
  useLastTerms.setState({ repeat: plan });
  const definition = {
    kind: 'repeat',
    conversation: { ...conversation, inFlight: undefined },
    plan,
  } as const;
  await startSuite(await createSuite(definition, newRepeatId()), terms);
  closeDialog();
  showView('suite');
}

async function dropOldReports(id: string, source: Report['source']): Promise<void> {
  const old = (sheetOf(id)?.reports ?? []).filter((each) => each.source === source).slice(REPORTS_KEPT);
  updateSheet(id, ({ reports }) => ({ reports: reports.filter((each) => !old.includes(each)) }));
  for (const report of old) await storage.deleteReport(report.id);
}

export async function conversationOfRun(
  { shown = '', definition }: Sheet,
  run: RunRecord,
): Promise<Conversation> {
  const kept = unsaved.get(`${shown} ${run.index}`) ?? (await storage.loadRunConversation(shown, run.index));
  if (!kept) throw new Error('This browser no longer holds that run.');
  return { ...kept, tree: appendPage(baseOf(definition), kept.tree) };
}

/** The run that a selection means: the one that it names, or else the first that went wrong. */
export function runAt({ table }: Sheet, selected: Selected): RunRecord | undefined {
  const runs = table[selected.variant]?.[selected.case]?.runs ?? [];
  return (
    runs.find(({ number }) => number === selected.number) ??
    runs.find(({ status }) => status !== 'passed') ??
    runs[0]
  );
}

export const faultOf = ({ checks }: RunRecord): Spot | undefined =>
  checks.find(({ failure, at }) => failure && at)?.at;

/** A repeat's run becomes a branch of its conversation, and any other a conversation of its own. */
export async function openRun(sheet: Sheet, run: RunRecord): Promise<void> {
  // Where a call is missing, the place to look is the turn that should have made it.
  const isMissed = run.status === 'failed' && Boolean(run.measures.requests);
  const at = faultOf(run) ?? (isMissed ? { message: run.from, block: 0 } : undefined);
  if (sheet.definition.kind === 'repeat') {
    const [branch = 0] = await keepRuns(sheet, [run]);
    goToBranch(branch, at);
  } else {
    const conversation = await conversationOfRun(sheet, run);
    const title = `${run.case}: run ${run.number} of ${run.variant}`;
    if (!(await openSaved(conversation.id, at)))
      openConversation({ ...conversation, title }, { selection: at });
    goToBranch(currentConversation().current, at);
  }
}

const inTurn = queue();

/** Saves a repeat's runs as branches of its conversation, each only once, and opens that conversation. */
export function keepRuns(sheet: Sheet, runs: readonly RunRecord[]): Promise<BranchId[]> {
  const { id, definition, reports, shown } = sheet;
  return inTurn(async () => {
    const report = reports.find((each) => each.id === shown);
    if (definition.kind !== 'repeat' || !report) return [];
    const { conversation: origin } = definition;
    const offshoots = await Promise.all(runs.map((run) => conversationOfRun(sheet, run)));
    // An example is not saved until it is changed.
    if (currentConversation().id !== origin.id && !(await openSaved(origin.id)))
      openConversation(origin, { save: 'once-changed' });
    abandonActivity();
    const kept = runs.map((run, position) => {
      const { keptAs = -1 } = sheetOf(id)?.records.find(({ index }) => index === run.index) ?? run;
      const { branches } = currentConversation();
      if (branches[keptAs] && !branches[keptAs].deleted) return { ...run, keptAs };
      const name = `run ${run.number} of ${run.variant}`;
      updateConversation((conversation) =>
        graft(conversation, origin.tree, offshoots[position] as Conversation, name),
      );
      return { ...run, keptAs: branches.length };
    });
    showRecords(id, report.id, kept);
    await Promise.allSettled(kept.map((run) => storage.saveRun(report, run)));
    return kept.map(({ keptAs }) => keptAs);
  });
}
