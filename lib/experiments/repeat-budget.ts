/** Shares a dollar limit among requests that go at once, by setting aside the most that each could cost. */
export class Budget {
  spent = 0;
  /** Catches what an estimate cannot: documents, and whatever server tools read. */
  private dearest: number | undefined;
  private readonly underWay = new Map<Promise<void>, number>();

  constructor(private readonly limit: number) {}

  /**
   * Waits until there is room for a request, and calls `send`, which gives back what it cost. Resolves to false,
   * with nothing sent, where there will be no room. Requests go one at a time until one has shown its cost.
   */
  async spend(estimate: number, send: () => Promise<number>): Promise<boolean> {
    while (!this.hasRoomFor(estimate)) {
      if (this.underWay.size === 0) return false;
      await Promise.race(this.underWay.keys());
    }
    const request = send()
      .then((cost) => {
        this.spent += cost;
        this.dearest = Math.max(this.dearest ?? 0, cost);
      })
      .finally(() => this.underWay.delete(request));
    this.underWay.set(request, estimate);
    await request;
    return true;
  }

  private hasRoomFor(estimate: number): boolean {
    if (this.dearest === undefined && this.underWay.size > 0) return false;
    const costs = [...this.underWay.values(), estimate].map((cost) => Math.max(cost, this.dearest ?? 0));
    return costs.reduce((sum, cost) => sum + cost, this.spent) <= this.limit;
  }
}
