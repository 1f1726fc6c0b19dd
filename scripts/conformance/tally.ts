import type { Report } from './check';

/** Counts cases by their verdict. */
export class Tally {
  readonly #counts = new Map<string, number>();
  readonly #faults: string[] = [];

  get total(): number {
    return [...this.#counts.values()].reduce((sum, count) => sum + count, this.#faults.length);
  }

  count(verdict: string): void {
    this.#counts.set(verdict, (this.#counts.get(verdict) ?? 0) + 1);
  }

  fault(description: string): void {
    this.#faults.push(description);
  }

  report(heading: string): Report {
    const counts = [...this.#counts].sort(([, a], [, b]) => b - a);
    const lines = counts.map(([verdict, count]) => `${String(count).padStart(5)} ${verdict}`);
    return { lines: [heading, ...lines], faults: this.#faults };
  }
}
