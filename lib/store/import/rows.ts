import { applyUpdate } from '@/lib/conversation/builder';
import type { Conversation } from '@/lib/conversation/conversation';
import { importInWorker, startImporter, type Importer } from '@/lib/platform/import-browser';
import { addMissing } from '@/lib/storage/backup';
import { faultOf } from '@/lib/traces/fault';
import { inputsOf, type FileGroup } from '@/lib/traces/files';
import { fileNameOf } from '@/lib/util/file-name';
import { groupBy } from '@/lib/util/group';
import { reportSaved } from '../backup';
import { showPlace } from '../findings';
import { openConversation, openSaved } from '../library';
import { pairAhead } from '../long-history';
import { goToBranch } from '../navigation';
import { isEngaged } from '../place';
import { library } from '../saving';
import { useTraces, type TraceRow } from '../traces';
import { showPane, useUi } from '../ui';
import { currentConversation } from '../workbench';
import { checked } from '../findings/watch';
import { PASTED, startOf, withProgress } from './reader';
import { sourceFiles } from './state';

/** The conversations of these files that are `wanted`, by their places among them. */
async function readAgain(
  files: FileGroup,
  wanted: readonly number[],
  parcelsOf: Importer['read'],
  report: (progress: number) => void,
): Promise<Map<number, Conversation>> {
  const inputs = await inputsOf(files);
  const places = new Map<string, number>();
  const isWanted = new Set(wanted);
  const read = new Map<number, Conversation>();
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
  if (read.size < wanted.length)
    throw new Error(`${files[0].name} has changed since it was listed. Open it again.`);
  return read;
}

/** Opens a row's conversation on its fault. One that was opened before may have been changed since, and stays so. */
export async function openRow({ key, source }: TraceRow): Promise<void> {
  const { folder, filter } = useTraces.getState();
  useTraces.setState({ visited: key });
  const isStillWanted = (): boolean =>
    useTraces.getState().visited === key && useUi.getState().view === 'traces';
  let id = source ? folder?.opened.get(key) : key;
  if (id === undefined || !(await openSaved(id))) {
    if (!source) throw new Error('This conversation has been deleted.');
    const read = await withProgress(fileNameOf(source.files[0].name), (signal, report) =>
      readAgain(source.files, [source.index], (inputs) => importInWorker(inputs, signal), report),
    );
    const conversation = read?.get(source.index);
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

/** Saves a folder's conversations in this browser, a trace at a time. */
export async function saveRows(rows: readonly TraceRow[]): Promise<void> {
  const opened = useTraces.getState().folder?.opened;
  const isHeld = ({ key }: TraceRow): boolean => library.statusOf(opened?.get(key) ?? '') === 'saved';
  const traces = [...groupBy(rows, (row) => (isHeld(row) ? undefined : row.source?.files))];
  const notes: string[] = [];
  let added = 0;
  const isWhole = await withProgress('the conversations to save', async (signal, report) => {
    const importer = startImporter(signal);
    try {
      for (const [done, [files, own]] of traces.entries()) {
        const places = own.map(({ source }) => source?.index ?? 0);
        const read = await readAgain(files, places, importer.read, (share) =>
          report((done + share) / traces.length),
        );
        added += await addMissing(library, [...read.values()]);
        library.release(currentConversation().id);
        for (const { key, source } of own) {
          const { id = '', imported } = read.get(source?.index ?? 0) ?? {};
          if (library.statusOf(id) === 'saved') opened?.set(key, id);
          notes.push(...(imported?.notes ?? []));
        }
      }
    } finally {
      importer.end();
    }
    return true;
  });
  reportSaved(added, isWhole ? rows.length - added : rows.filter(isHeld).length - added, notes);
}
