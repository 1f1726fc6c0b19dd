import type { Entries } from './entries';

export const SHELL_TIME_LIMIT_MS = 20_000;

/** What lasts between commands. It is saved with conversations. */
type Shell = {
  readonly directory: string;
  /** As `declare -p` prints them, which keeps arrays and what is exported. */
  readonly variables: string;
};

export interface ShellJob {
  readonly command: string;
  readonly shell: Shell;
  readonly entries: Entries;
}

export interface ShellOutcome extends Omit<ShellJob, 'command'> {
  readonly output: string;
  readonly status: number;
}

/** Runs the job where it can be killed, since a command may never yield. */
export type RunShellJob = (job: ShellJob, signal: AbortSignal) => Promise<ShellOutcome>;
