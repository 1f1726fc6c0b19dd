import { NO_RUNS, withRun } from '@/lib/suites/figures';
import type { Status } from '@/lib/suites/judge';
import { formatCount, plural } from '@/lib/util/count';
import { showStatus, tell } from './output';

const EVERY_MS = { terminal: 100, log: 5000 };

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
    if (Date.now() - this.#shownAt < EVERY_MS[isTTY ? 'terminal' : 'log']) return;
    this.#shownAt = Date.now();
    const { passed, failed, error } = this.#runs;
    const parts = [
      `${formatCount(passed + failed + error)} of ${plural(this.planned, 'run')}`,
      `${formatCount(passed)} passed`,
      failed > 0 && `${formatCount(failed)} failed`,
      error > 0 && plural(error, 'error'),
      this.dollars > 0 && `$${this.dollars.toFixed(2)}`,
    ];
    (isTTY ? showStatus : tell)(parts.filter(Boolean).join(' · '));
  }

  /** Runs that fail together are told of once. */
  wait(seconds: number, reason: string): void {
    if (Date.now() < this.#waitsUntil) return;
    this.#waitsUntil = Date.now() + Math.max(seconds * 1000, EVERY_MS.log);
    this.clear();
    tell(`A request failed with ${reason}. Trying again in ${seconds} s.`);
  }

  clear(): void {
    showStatus('');
  }
}
