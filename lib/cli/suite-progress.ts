import { NO_RUNS, withRun } from '@/lib/suites/figures';
import type { Status } from '@/lib/suites/judge';
import { formatCount, plural } from '@/lib/util/count';
import { showProgress, tell } from './output';

const LOG_EVERY_MS = 5000;

/** On standard error: one line that changes on a terminal, and a line now and then in a log. */
export class Progress {
  dollars = 0;
  #runs = NO_RUNS;
  #shownAt = 0;
  #waitsUntil = 0;

  constructor(private readonly planned: number) {}

  count(status: Status): void {
    this.#runs = withRun(this.#runs, status);
    const { isTTY } = process.stderr;
    if (!isTTY && Date.now() - this.#shownAt < LOG_EVERY_MS) return;
    this.#shownAt = Date.now();
    const { passed, failed, error } = this.#runs;
    const parts = [
      `${formatCount(passed + failed + error)} of ${plural(this.planned, 'run')}`,
      `${formatCount(passed)} passed`,
      failed > 0 && `${formatCount(failed)} failed`,
      error > 0 && plural(error, 'error'),
      this.dollars > 0 && `$${this.dollars.toFixed(2)}`,
    ];
    (isTTY ? showProgress : tell)(parts.filter(Boolean).join(' · '));
  }

  /** Runs that fail together are told of once. */
  wait(seconds: number, reason: string): void {
    if (Date.now() < this.#waitsUntil) return;
    this.#waitsUntil = Date.now() + Math.max(seconds * 1000, LOG_EVERY_MS);
    tell(`A request failed with ${reason}. Trying again in ${seconds} s.`);
  }
}
