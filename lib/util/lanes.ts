/** Works on `lanes` items at a time. `deliver` gets the results in the items' order, each as early as it can. */
export async function inLanes<Item, Result>(
  items: readonly Item[],
  lanes: number,
  work: (item: Item) => Promise<Result>,
  deliver: (result: Result, item: Item) => void,
): Promise<void> {
  const waiting = items.entries();
  const early = new Map<number, [Result, Item]>();
  let due = 0;
  const lane = async (): Promise<void> => {
    for (const [index, item] of waiting) {
      early.set(index, [await work(item), item]);
      for (let next = early.get(due); next; next = early.get(due)) {
        early.delete(due++);
        deliver(...next);
      }
    }
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}
