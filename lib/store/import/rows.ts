import { applyUpdate } from '@/lib/conversation/builder';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Input } from '@/lib/formats/stream';
import { importInWorker, startImporter, type Importer } from '@/lib/platform/import-browser';
import { messageOf } from '@/lib/protocol/failure';
import { addMissing } from '@/lib/storage/backup';
import { faultOf } from '@/lib/traces/fault';
import { inputsOf } from '@/lib/traces/files';
import { isSummaryOf } from '@/lib/traces/summary';
import { plural } from '@/lib/util/count';
import { fileNameOf } from '@/lib/util/file-name';
import { groupBy } from '@/lib/util/group';
import { inLanes } from '@/lib/util/lanes';
import { queue } from '@/lib/util/queue';
import { reportSaved } from '../backup';
import { showPlace } from '../findings';
import { openConversation, openSaved } from '../library';
import { pairAhead } from '../long-history';
import { goToBranch } from '../navigation';
import { notify } from '../notices';
import { isEngaged } from '../place';
import { library } from '../saving';
import { useTraces, type TraceRow } from '../traces';
import { showPane, useUi } from '../ui';
import { currentConversation } from '../workbench';
import { checked } from '../findings/watch';
import { noteOrigin, savedFrom } from './origin';
import { PASTED, startOf, withProgress } from './reader';
import { sourceFiles } from './state';

/** One is read while others are fetched and written. */
const TRACES_AT_ONCE = 4;

const placeOf = ({ source }: TraceRow): number => source?.index ?? 0;

/** The conversations of the `wanted` rows, by their places among those of these files. */
async function readAgain(
  inputs: readonly Input[],
  wanted: readonly TraceRow[],
  parcelsOf: Importer['read'],
  report: (progress: number) => void,
): Promise<Map<number, Conversation>> {
  const places = new Map<string, number>();
  const isWanted = new Set(wanted.map(placeOf));
  const read = new Map<number, Conversation>();
  if (wanted.length === 0) return read;
  const changed = `${inputs[0]?.name} has changed since it was listed. Open it again.`;
  if (inputs.every(({ blob }) => blob.size === 0)) throw new Error(changed);
  for await (const { updates, progress } of parcelsOf(inputs)) {
    report(progress);
    for (const update of updates) {
      const { id } = update.header;
      const place = places.get(id) ?? places.size;
      places.set(id, place);
      if (!isWanted.has(place)) continue;
      read.set(place, applyUpdate(read.get(place), update));
      const source = inputs.length === 1 ? inputs[0] : inputs.find(({ name }) => name === update.file);
      if (source && source.name !== PASTED) sourceFiles.set(id, source);
    }
  }
  // In a log that was rotated, another conversation has taken the row's place.
  for (const row of wanted) {
    const conversation = read.get(placeOf(row));
    if (!conversation || !isSummaryOf(row.summary, conversation)) throw new Error(changed);
  }
  noteOrigin(inputs, new Map(Array.from(read, ([place, { id }]) => [place, id])), places.size === 1);
  return read;
}

/** Opens a row's conversation on its fault. One that was opened before may have been changed since, and stays so. */
export async function openRow(row: TraceRow): Promise<void> {
  const { key, source } = row;
  const { folder, filter } = useTraces.getState();
  useTraces.setState({ visited: key });
  const isStillWanted = (): boolean =>
    useTraces.getState().visited === key && useUi.getState().view === 'traces';
  let id = source ? folder?.opened.get(key) : key;
  if (id === undefined || !(await openSaved(id))) {
    if (!source) throw new Error('This conversation has been deleted.');
    const conversation = await withProgress(fileNameOf(source.files[0].name), async (signal, report) => {
      const inputs = await inputsOf(source.files);
      const known = (await savedFrom(inputs)).get(source.index);
      // The saved one may be damaged where the file is not.
      const saved = known && (await library.load(known.id).catch(() => undefined));
      if (saved && inputs[0] && inputs.length === 1) sourceFiles.set(saved.id, inputs[0]);
      // A saved one that is unlike the row was either renamed or read from a rotated log. The file tells which.
      const wanted = saved && isSummaryOf(row.summary, saved) ? [] : [row];
      const read = await readAgain(inputs, wanted, (all) => importInWorker(all, signal), report);
      signal.throwIfAborted();
      return saved ?? read.get(source.index);
    });
    if (conversation) await pairAhead(conversation);
    if (!conversation || !isStillWanted()) return;
    folder?.opened.set(key, (id = conversation.id));
    openConversation(conversation, { selection: startOf(conversation) });
  }
  if (currentConversation().id !== id) return;
  showPane('loop');
  await checked();
  const hasStayed = currentConversation().id === id && useUi.getState().view === 'loop' && !isEngaged();
  const fault = hasStayed && faultOf(currentConversation(), filter);
  if (!fault) return;
  if ('problem' in fault) goToBranch(fault.branch, fault.problem);
  else showPlace(fault);
}

/** Saves a folder's conversations in this browser. */
export async function saveRows(rows: readonly TraceRow[]): Promise<void> {
  const opened = useTraces.getState().folder?.opened;
  const isHeld = ({ key }: TraceRow): boolean => library.statusOf(opened?.get(key) ?? '') === 'saved';
  const traces = [...groupBy(rows, (row) => (isHeld(row) ? undefined : row.source?.files))];
  type Trace = (typeof traces)[number];
  const notes: string[] = [];
  const unread: unknown[] = [];
  let added = 0;
  let done = 0;
  const isWhole = await withProgress('the conversations to save', async (signal, report) => {
    // Listed once: to list it for each trace would take the square of their number.
    const listed = await library.list();
    const importer = startImporter(signal);
    const inTurn = queue();
    const readMissing = async ([files, own]: Trace): Promise<Map<number, Conversation>> => {
      const inputs = await inputsOf(files);
      const known = await savedFrom(inputs, listed);
      const unsure = own.filter((row) => known.get(placeOf(row))?.title !== row.summary.title);
      const onProgress = (share: number): void => report((done + share) / traces.length);
      const read = await inTurn(() => readAgain(inputs, unsure, importer.read, onProgress));
      return new Map([...read].filter(([place]) => !known.has(place)));
    };
    const save = async (trace: Trace): Promise<void> => {
      const [, own] = trace;
      // A file that has gone or changed does not keep the others from being saved.
      const read = await readMissing(trace).catch((error: unknown) => own.forEach(() => unread.push(error)));
      if (!read) return;
      const count = await addMissing(library, [...read.values()], listed);
      added += count;
      library.release(currentConversation().id);
      for (const row of own) {
        const { id = '', imported } = read.get(placeOf(row)) ?? {};
        if (library.statusOf(id) === 'saved') opened?.set(row.key, id);
        notes.push(...(imported?.notes ?? []));
      }
    };
    // After a failure to save no more are begun, and those under way are waited for, so that the count is right.
    const failures: unknown[] = [];
    await inLanes(
      traces,
      TRACES_AT_ONCE,
      async (trace) =>
        failures.length > 0 || signal.aborted || save(trace).catch((error: unknown) => failures.push(error)),
      () => report(++done / traces.length),
    ).finally(importer.end);
    signal.throwIfAborted();
    if (failures.length > 0) throw failures[0];
    return true;
  });
  const held = isWhole ? rows.length - unread.length : rows.filter(isHeld).length;
  reportSaved(added, held - added, notes);
  if (isWhole && unread.length > 0)
    notify(`${plural(unread.length, 'conversation')} could not be saved. ${messageOf(unread[0])}`, {
      tone: 'error',
    });
}
