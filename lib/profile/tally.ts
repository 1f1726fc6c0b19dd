const LARGEST_KEPT = 5;

/** A sum that remembers its heaviest terms. */
export class Tally<Item> {
  total = 0;
  /** What a term must pass to be among the largest. */
  #least = 0;
  readonly largest: { readonly item: Item; readonly amount: number }[] = [];

  constructor(private readonly kept = LARGEST_KEPT) {}

  add(item: Item, amount: number): void {
    this.total += amount;
    if (amount <= this.#least) return;
    this.largest.splice(this.largest.findLastIndex((other) => other.amount >= amount) + 1, 0, {
      item,
      amount,
    });
    this.largest.splice(this.kept);
    this.#least = this.largest[this.kept - 1]?.amount ?? 0;
  }
}
