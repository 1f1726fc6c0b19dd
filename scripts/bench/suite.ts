export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  /** The most that `value` should be. */
  readonly target?: number;
}

/** Each file in `suites/` exports one of these as its default. */
export type Suite = () => AsyncIterable<Figure>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
