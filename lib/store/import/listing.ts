import { summaryPool, type SummaryJob } from '@/lib/platform/summaries-browser';
import { givenPrices, type PriceList } from '@/lib/protocol/prices';
import { unreadFor } from '@/lib/traces/described';
import { inputsOf, type FileGroup, type TraceFile } from '@/lib/traces/files';
import type { Summarised } from '@/lib/traces/summary';
import { inLanes } from '@/lib/util/lanes';
import { ServerLost } from '../local-server';
import { notifyError } from '../notices';
import { library } from '../saving';
import { useTraces, type Listing, type TraceRow } from '../traces';
import { servedSummaries } from './served';

const SHOWING_EVERY_MS = 200;
/** More than there are workers, so that none waits for a file to be fetched. */
const TRACES_AT_ONCE = 8;

interface Trace {
  readonly name: string;
  summarise(run: (source: SummaryJob['source']) => Promise<Summarised>): Promise<Summarised>;
  rowOf(row: Summarised['rows'][number], index: number): TraceRow;
}

/** Summarises traces in workers, and shows the rows a few times a second. Nothing is shown once it is stopped. */
async function list(
  traces: readonly Trace[],
  show: (listing: Listing) => void,
  onStop?: () => void,
): Promise<void> {
  const pool = summaryPool();
  const prices = givenPrices();
  const rows: TraceRow[] = [];
  const unread: Listing['unread'][number][] = [];
  let done = 0;
  let isOver = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const showNow = (): void => {
    clearTimeout(timer);
    timer = undefined;
    show({
      rows: [...rows],
      unread: [...unread],
      done,
      total: traces.length,
      stop: isOver ? undefined : stop,
    });
  };
  function stop(): void {
    if (isOver) return;
    isOver = true;
    pool.end();
    onStop?.();
    showNow();
  }
  async function read(trace: Trace): Promise<Summarised | undefined> {
    try {
      return isOver ? undefined : await trace.summarise((source) => pool.run({ source, prices }));
    } catch (error) {
      if (error instanceof ServerLost && !isOver) {
        stop();
        notifyError(error);
      }
      return unreadFor(error);
    }
  }

  showNow();
  await inLanes(traces, TRACES_AT_ONCE, read, (result, trace) => {
    if (isOver || !result) return;
    done++;
    result.rows.forEach((row, index) => rows.push(trace.rowOf(row, index)));
    if (result.unread) unread.push({ name: trace.name, ...result.unread });
    timer ??= setTimeout(showNow, SHOWING_EVERY_MS);
  });
  stop();
}

/** The folder that all of these lie in, with its last separator. */
function commonFolderOf(files: readonly TraceFile[]): string {
  const shorten = (path: string): string => path.replace(/[^\\/]*[\\/]?$/, '');
  let folder = (files[0]?.name ?? '').replace(/[^\\/]*$/, '');
  for (const { name } of files) while (!name.startsWith(folder)) folder = shorten(folder);
  return folder;
}

/** What the folder's rows were priced with, and how to make them again. */
let listed: { readonly prices: PriceList; readonly groups: readonly FileGroup[] } | undefined;

/** Takes the place of the folder that was listed before. `firstId` is that of its first conversation, if that is open. */
export function listFolder(
  label: string,
  groups: readonly FileGroup[],
  firstId?: string,
  opened = new Map<string, string>(),
): Promise<void> {
  useTraces.getState().folder?.stop?.();
  listed = { prices: givenPrices(), groups };
  const files = groups.flat();
  const { length } = commonFolderOf(files);
  const served = servedSummaries(groups, listed.prices);
  const traces = groups.map((group, number): Trace => ({
    name: group[0].name.slice(length),
    summarise: async (run) => (await served?.next()) ?? run(await inputsOf(group)),
    rowOf({ file, summary }, index) {
      // When a rotated log is listed again, another conversation has this place.
      const key = `${number} ${index} ${summary.startedAt ?? summary.title}`;
      if (firstId && number === 0 && index === 0) opened.set(key, firstId);
      return { key, file: file.slice(length), summary, source: { files: group, index } };
    },
  }));
  return list(
    traces,
    (listing) => useTraces.setState({ folder: { ...listing, label, files, opened } }),
    served?.stop,
  );
}

export const folderNameOf = (files: readonly TraceFile[]): string | undefined =>
  /([^\\/]+)[\\/]$/.exec(commonFolderOf(files))?.[1];

/** A summary holds costs, so a new price means reading again. */
export function repriceFolder(): void {
  const { folder } = useTraces.getState();
  if (folder && listed && listed.prices !== givenPrices())
    void listFolder(folder.label, listed.groups, undefined, folder.opened);
}

const known = new Map<
  string,
  { readonly revision?: number; readonly prices: PriceList; readonly result: Summarised }
>();

/** Only what was saved since the last time is read again. */
export async function listSaved(): Promise<void> {
  const saved = (await library.list()).filter(({ deletedAt }) => !deletedAt);
  useTraces.getState().saved?.stop?.();
  const prices = givenPrices();
  const traces = saved.map(({ id, title, revision, updatedAt }): Trace => ({
    name: title,
    async summarise(run) {
      const last = known.get(id);
      const result = last?.prices === prices && last.revision === revision ? last.result : await run(id);
      known.set(id, { revision, prices, result });
      return result;
    },
    rowOf: ({ summary }) => ({ key: id, summary: { ...summary, startedAt: summary.startedAt ?? updatedAt } }),
  }));
  await list(traces, (listing) =>
    // The rows of the last time stay, until there are as many new ones.
    useTraces.setState(({ saved: last }) => {
      const isBehind = last && listing.done < listing.total && listing.rows.length < last.rows.length;
      return { saved: isBehind ? { ...listing, rows: last.rows } : listing };
    }),
  );
}
