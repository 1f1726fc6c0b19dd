// What is kept of a suite's runs once their conversations are gone, and the forms in which programs read it.
import { figuresOf, NO_RUNS, shortfallsOf, withRun } from './figures';
import type { Figures, Shortfall, Tally } from './figures';
import type { SuiteRun } from './run';
import type { Cell, Suite } from './suite';

export type RunResult = Pick<SuiteRun, 'number' | 'status' | 'failures' | 'measures'> & {
  readonly ended: SuiteRun['halt']['kind'];
};

export interface VariantResult extends Figures {
  readonly name: string;
  readonly shortfalls: readonly Shortfall[];
}

export class Results {
  /** Some response was the simulator's, whether now or when it was recorded. */
  isSimulated = false;
  readonly #cells: (RunResult[] | undefined)[] = [];

  /** Without `hasBaseline`, the first variant is just the first of those that were chosen. */
  constructor(
    readonly file: string,
    readonly suite: Suite,
    readonly hasBaseline = true,
  ) {}

  get planned(): number {
    return this.suite.cases.length * this.suite.variants.length * this.suite.runs;
  }

  add(run: SuiteRun): void {
    const { number, status, failures, measures, halt } = run;
    const runs = this.runsOf(run).concat({ number, status, failures, measures, ended: halt.kind });
    this.#cells[this.#indexOf(run)] = runs.sort((left, right) => left.number - right.number);
  }

  runsOf(cell: Cell): RunResult[] {
    return this.#cells[this.#indexOf(cell)] ?? [];
  }

  tallyOf(cell: Cell): Tally {
    return this.runsOf(cell).reduce((tally, { status }) => withRun(tally, status), NO_RUNS);
  }

  variants(): VariantResult[] {
    const { suite } = this;
    const tallies = suite.variants.map((_, variant) =>
      suite.cases.map((_, index) => this.tallyOf({ case: index, variant })),
    );
    return suite.variants.map(({ name }, variant) => ({
      name,
      ...figuresOf(tallies[variant] ?? [], variant > 0 && this.hasBaseline ? tallies[0] : undefined),
      shortfalls: shortfallsOf(suite, variant, tallies[variant] ?? []),
    }));
  }

  /** Every run was made, none was an error, and every threshold is met. */
  get holds(): boolean {
    const variants = this.variants();
    const judged = variants.reduce((sum, { runs }) => sum + runs.passed + runs.failed, 0);
    return judged === this.planned && variants.every(({ shortfalls }) => shortfalls.length === 0);
  }

  #indexOf(cell: Cell): number {
    return cell.case * this.suite.variants.length + cell.variant;
  }
}

/** The `variants` and `cases` of `loopstep test --json`. */
export function jsonOf(all: readonly Results[]): { variants: object[]; cases: object[] } {
  const variants = all.flatMap((results) =>
    results.variants().map(({ name, rate, interval, passK, againstBaseline, runs, shortfalls }) => ({
      name,
      file: results.file,
      rate: rate ?? null,
      interval: interval ?? null,
      pass_k: passK,
      against_baseline: againstBaseline,
      passed: runs.passed,
      failed: runs.failed,
      errors: runs.error,
      thresholds_met: shortfalls.length === 0,
    })),
  );
  const cases = all.flatMap((results) =>
    results.suite.cases.flatMap(({ name }, index) =>
      results.suite.variants.map(({ name: variantName }, variant) => ({
        name,
        variant: variantName,
        file: results.file,
        runs: results
          .runsOf({ case: index, variant })
          .map(({ status, failures, ended, measures }) => ({ status, failures, ended, ...measures })),
      })),
    ),
  );
  return { variants, cases };
}
