// The browser drops a tab's locks when it closes or crashes, which tells a running suite from an abandoned one.
// A plain-HTTP host has no locks.

const PREFIX = 'loopstep:report:';

const locks = (): LockManager | undefined => (globalThis.navigator as Navigator | undefined)?.locks;

/** Lets other tabs know that this report is being made, until `work` is over. */
export function markUnderWay(report: string, work: Promise<void>): void {
  locks()
    ?.request(PREFIX + report, () => work)
    .catch(() => undefined);
}

/** The reports that some tab is making. */
export async function reportsUnderWay(): Promise<string[]> {
  const { held = [] } = (await locks()?.query()) ?? {};
  return held.flatMap(({ name }) => (name?.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
}
