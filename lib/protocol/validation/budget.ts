/** Validation ended without deciding. The message completes "…, since". */
export class Undecided extends Error {}

/** Work is counted in steps and not by the clock, so that an input fares the same on every machine. */
export class Budget {
  spent = 0;

  constructor(private readonly limit: number) {}

  spend(steps = 1): void {
    this.spent += steps;
    if (this.spent > this.limit) throw new Undecided('it takes more work than Loopstep allows');
  }
}
