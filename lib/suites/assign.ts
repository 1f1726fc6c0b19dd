/** Whether each expectation, a row, is met by each call, a column. */
export type Fits = readonly (readonly boolean[])[];

/** Gives as many rows as can be a column of their own, by augmenting paths. Taking the first that fits would not. */
export function assign(fits: Fits): (number | undefined)[] {
  const holders = new Map<number, number>();
  const place = (row: number, tried: Set<number>): boolean => {
    const columns = (fits[row] ?? []).flatMap((fit, column) => (fit ? column : []));
    const canVacate = (column: number): boolean =>
      !tried.has(column) && place(holders.get(column) ?? row, tried.add(column));
    const column = columns.find((each) => !holders.has(each)) ?? columns.find(canVacate);
    if (column !== undefined) holders.set(column, row);
    return column !== undefined;
  };
  for (const row of fits.keys()) place(row, new Set());
  const columns = new Map([...holders].map(([column, row]) => [row, column]));
  return fits.map((_, row) => columns.get(row));
}

/** Rising columns for all the rows, if there are any. Here the earliest that fits is always the best. */
export function assignInOrder(fits: Fits): number[] | undefined {
  const columns: number[] = [];
  for (const row of fits) columns.push(row.indexOf(true, (columns.at(-1) ?? -1) + 1));
  return columns.includes(-1) ? undefined : columns;
}
