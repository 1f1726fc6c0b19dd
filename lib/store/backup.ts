import { applyUpdate } from '@/lib/conversation/builder';
import type { Conversation } from '@/lib/conversation/conversation';
import { libraryFile, openingOf, suiteLinesIn } from '@/lib/formats/library-file';
import { MAX_STREAM_BYTES, MB } from '@/lib/formats/limits';
import { LIBRARY_LOSS } from '@/lib/formats/loopstep';
import type { Input } from '@/lib/formats/stream';
import { importInWorker } from '@/lib/platform/import-browser';
import { addMissing, everyConversation } from '@/lib/storage/backup';
import { plural } from '@/lib/util/count';
import { groupBy } from '@/lib/util/group';
import { library } from './saving';
import { explain, notify } from './notices';
import { currentConversation } from './workbench';

const release = (): void => library.release(currentConversation().id);

export async function exportLibrary(): Promise<Blob> {
  const { suiteLines } = await import('@/lib/suites/backup');
  const reasons: string[] = [];
  const report = (reason: string): void => void reasons.push(reason);
  const times = new Map((await library.list()).map(({ id, updatedAt }) => [id, updatedAt]));
  const file = await libraryFile(everyConversation(library, report), times, suiteLines(report)).finally(
    release,
  );
  if (file.size > MAX_STREAM_BYTES)
    report(
      `This file is over ${MAX_STREAM_BYTES / MB} MB, the most that Import all reads. Export some conversations or suites by themselves, delete them here, and export again.`,
    );
  if (reasons.length > 0) notify(reasons.join(' '), { tone: 'error' });
  return file;
}

export async function importLibrary(inputs: readonly Input[]): Promise<void> {
  notify('Reading the conversations…', { topic: 'library' });
  await restore(inputs).catch((error: unknown) => {
    const names = inputs.map(({ name }) => name).join(', ');
    notify(`Could not import ${names}. ${explain(error)}`, { topic: 'library', tone: 'error' });
  });
}

async function restore(inputs: readonly Input[]): Promise<void> {
  const openings = await Promise.all(inputs.map(({ blob }) => openingOf(blob)));
  const conversations = await read(inputs.filter((_, index) => openings[index]?.conversations !== 0));
  const added = await addMissing(library, conversations).finally(release);
  const times = groupBy(
    openings.flatMap((opening) => opening?.changed ?? []),
    ([createdAt]) => createdAt,
  );
  for (const { id, createdAt } of conversations) {
    const [, updatedAt] = times.get(createdAt)?.shift() ?? [];
    if (updatedAt && library.statusOf(id) === 'saved') await library.backdate(id, updatedAt);
  }

  const notes = conversations.flatMap(({ imported }) => imported?.notes ?? []);
  let suites: number | undefined;
  for (const [index, { blob }] of inputs.entries()) {
    const promised = openings[index]?.suiteLines;
    if (!promised) continue;
    const { addMissingSuites } = await import('@/lib/suites/backup');
    const restored = await addMissingSuites(suiteLinesIn(blob));
    suites = (suites ?? 0) + restored.added;
    if (restored.lines < promised)
      notes.push(`${LIBRARY_LOSS} It lacks ${promised - restored.lines} of its suites' records.`);
  }
  if (suites) await (await import('./suite/sheets')).resumeSuites();
  reportSaved(added, conversations.length - added, notes, suites);
}

async function read(inputs: readonly Input[]): Promise<Conversation[]> {
  if (inputs.length === 0) return [];
  const byId = new Map<string, Conversation>();
  for await (const { updates } of importInWorker(inputs, new AbortController().signal)) {
    for (const update of updates) byId.set(update.header.id, applyUpdate(byId.get(update.header.id), update));
  }
  return [...byId.values()];
}

export function reportSaved(added: number, held: number, notes: readonly string[], suites?: number): void {
  const losses = new Set(notes.filter((note) => note.includes(LIBRARY_LOSS)));
  const counts = [`Added ${added} to your conversations. Already there: ${held}.`];
  if (suites !== undefined) counts.push(`Added ${plural(suites, 'suite')}.`);
  notify([...counts, ...losses].join(' '), { topic: 'library', lasting: losses.size > 0 });
}
