// What the page keeps of a suite's runs, and how it lays them out against a suite that may have changed since.
import { toolNameOf } from '@/lib/conversation/block-filter';
import { branchOf, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { inputSchemaOf } from '@/lib/contract/schemas';
import { rowAt } from '@/lib/conversation/tree';
import type { Halt } from '@/lib/loop/loop';
import { earlyStopOf } from '@/lib/loop/next-step';
import { hashOf } from '@/lib/simulator/hash';
import { figuresOf, NO_RUNS, withRun, type Figures, type Tally } from './figures';
import { judge, type Judgement } from './judge';
import type { OpenedSuite } from './read';
import type { SuiteRun } from './run';
import { variantsOf, type Cell, type Named, type Suite } from './suite';

/** Hashes by which a run is known to be of the suite as it now stands. */
interface Marks {
  /** Of all that decides what is sent. */
  readonly sent: string;
  readonly expected: string;
}

/** A run without its conversation. It is stored, so its fields stay as they are. */
export interface RunRecord extends Judgement, Marks {
  /** Counts the runs in the order in which they ended. */
  readonly index: number;
  /** By name, so that cases and variants can be added and moved. */
  readonly case: string;
  readonly variant: string;
  readonly number: number;
  readonly from: number;
  /** `fits` is absent where the tool has no schema of the user's to check against. */
  readonly calls: readonly { readonly tool: string; readonly fits?: boolean }[];
  readonly ending: string;
  /** It failed or was stopped on the way, so no expectation bears on it. */
  readonly isCutShort: boolean;
  /** For a repeat, the branch that it was kept as. */
  readonly keptAs?: number;
}

/** A suite, with the marks that a run of each cell would get now. */
export interface Layout {
  readonly suite: Suite;
  marksOf(cell: Cell): Marks;
}

export function layoutOfFile({ file, loaded, suite }: OpenedSuite): Layout {
  const shared = [file.request, file.betas, file.tools, file.mocks, file.max_requests, [...loaded]];
  const ofVariants = variantsOf(file).map(([, { threshold, ...variant }]) => hashOf([shared, variant]));
  const ofCases: Marks[] = [];
  const ofCase = (index: number): Marks => {
    const { name, threshold, expect = {}, ...start } = file.cases[index] ?? {};
    return { sent: hashOf(start), expected: hashOf(expect) };
  };
  const marksOf = (cell: Cell): Marks => {
    const { sent, expected } = (ofCases[cell.case] ??= ofCase(cell.case));
    return { sent: sent + ofVariants[cell.variant], expected };
  };
  return { suite, marksOf };
}

export function recordOf(run: SuiteRun, index: number, layout: Layout): RunRecord {
  const { status, checks, failures, measures, conversation, from, halt, number } = run;
  const invalid = judge(conversation, {}, from).checks;
  const calls = historyOf(conversation)
    .pairing.entries.slice(from)
    .flatMap((entry) => entry.calls)
    .map(({ block, owner, index }) => {
      const fault = invalid.find(({ at }) => at?.message === owner.index && at.block === index);
      const definition = toolFor(branchOf(conversation).setup, block)?.definition;
      const isChecked = definition && inputSchemaOf(definition) && !fault?.isUndecided;
      return { tool: toolNameOf(block), ...(isChecked && { fits: !fault }) };
    });
  return {
    index,
    case: rowAt(layout.suite.cases, run.case).name,
    variant: rowAt(layout.suite.variants, run.variant).name,
    number,
    ...layout.marksOf(run),
    status,
    checks,
    failures,
    measures,
    from,
    calls,
    ending: endingOf(halt, conversation),
    isCutShort: halt.kind === 'failed' || halt.kind === 'stopped',
  };
}

function endingOf(halt: Halt, conversation: Conversation): string {
  switch (halt.kind) {
    case 'ended': {
      const reason = earlyStopOf(conversation);
      return reason ? `ended with ${reason}` : 'ended the turn';
    }
    case 'waiting':
      return `ended at a call to ${halt.calls[0]?.name} that nothing answers`;
    case 'failed':
      return halt.failure.type === 'stopped' ? 'was stopped' : `failed with ${halt.failure.type}`;
    case 'limit':
      return 'reached the limit on requests';
    default:
      return 'was stopped';
  }
}

export interface CellRuns {
  readonly cell: Cell;
  /** By number. */
  readonly runs: readonly RunRecord[];
  /** `sent` where the runs are of another request, and `expected` until they have been judged afresh. */
  readonly changed?: keyof Marks;
  /** Empty where the cell has changed. */
  readonly tally: Tally;
}

/** The cells that have runs, by variant and then by case. */
export type Table = readonly (readonly (CellRuns | undefined)[])[];

export const emptyTable = ({ cases, variants }: Suite): Table =>
  variants.map(() => Array.from(cases, () => undefined));

const positions = new WeakMap<readonly Named[], Map<string, number>>();

function positionIn(named: readonly Named[], name: string): number {
  if (!positions.has(named)) positions.set(named, new Map(named.map((each, index) => [each.name, index])));
  return positions.get(named)?.get(name) ?? -1;
}

/** Each record takes the place of any of its number. Cells that get none keep their identity. */
export function withRecords(table: Table, layout: Layout, records: readonly RunRecord[]): Table {
  const columns = table.map((column) => [...column]);
  for (const record of records) {
    const cell = {
      case: positionIn(layout.suite.cases, record.case),
      variant: positionIn(layout.suite.variants, record.variant),
    };
    const column = columns[cell.variant];
    if (!column || cell.case < 0) continue;
    const others = column[cell.case]?.runs.filter(({ number }) => number !== record.number) ?? [];
    const runs = [...others, record].sort((a, b) => a.number - b.number);
    const marks = layout.marksOf(cell);
    const changed = (['sent', 'expected'] as const).find((mark) =>
      runs.some((run) => run[mark] !== marks[mark]),
    );
    const tally = changed ? NO_RUNS : runs.reduce((sum, { status }) => withRun(sum, status), NO_RUNS);
    column[cell.case] = { cell, runs, changed, tally };
  }
  return columns;
}

export const talliesOf = (column: Table[number]): Tally[] => column.map((runs) => runs?.tally ?? NO_RUNS);

export function figuresOfTable(table: Table): Figures[] {
  const tallies = table.map(talliesOf);
  return tallies.map((own, variant) => figuresOf(own, variant > 0 ? tallies[0] : undefined));
}

interface ToolChoice {
  /** How many runs called it at all, and how many before any other tool. */
  runs: number;
  first: number;
  /** Of its calls, how many could be checked against a schema, and how many of those fit. */
  checked: number;
  fitting: number;
}

/** What a variant's runs did, whatever was expected of them. */
export interface Behaviour {
  /** Those that got a response. The others chose nothing, and would only thin out the shares. */
  runs: number;
  withoutTool: number;
  requests: number;
  /** NaN where a response had no price. */
  dollars: number;
  readonly tools: Map<string, ToolChoice>;
  readonly endings: Map<string, number>;
}

export function behaviourOf(column: Table[number]): Behaviour {
  const total: Behaviour = {
    runs: 0,
    withoutTool: 0,
    requests: 0,
    dollars: 0,
    tools: new Map(),
    endings: new Map(),
  };
  for (const { calls, measures, ending } of column.flatMap((cell) =>
    cell && cell.changed !== 'sent' ? cell.runs : [],
  )) {
    total.endings.set(ending, (total.endings.get(ending) ?? 0) + 1);
    if (!measures.requests) continue;
    total.runs++;
    total.requests += measures.requests;
    total.dollars += measures.usd ?? NaN;
    if (calls.length === 0) total.withoutTool++;
    for (const [index, { tool, fits }] of calls.entries()) {
      const choice = total.tools.get(tool) ?? { runs: 0, first: 0, checked: 0, fitting: 0 };
      total.tools.set(tool, choice);
      if (calls.findIndex((call) => call.tool === tool) === index) choice.runs++;
      if (index === 0) choice.first++;
      if (fits !== undefined) choice.checked++;
      if (fits) choice.fitting++;
    }
  }
  return total;
}
