export interface Report {
  /** Counts, and the stated cause of each accepted difference. */
  readonly lines: readonly string[];
  /** Differences without a cause. Any of them fails the run. */
  readonly faults: readonly string[];
}

/** Each file in `checks/` exports one of these as its default. */
export type Check = () => Report | Promise<Report>;
