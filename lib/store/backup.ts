import { applyUpdate } from '@/lib/conversation/builder';
import type { Conversation } from '@/lib/conversation/conversation';
import { libraryFile } from '@/lib/formats/library-file';
import { LIBRARY_LOSS } from '@/lib/formats/loopstep';
import type { Input } from '@/lib/formats/stream';
import { importInWorker } from '@/lib/platform/import-browser';
import { addMissing, everyConversation } from '@/lib/storage/backup';
import { library } from './saving';
import { notify } from './notices';
import { currentConversation } from './workbench';

const release = (): void => library.release(currentConversation().id);

export async function exportLibrary(): Promise<Blob> {
  const reasons: string[] = [];
  const file = await libraryFile(everyConversation(library, (reason) => reasons.push(reason))).finally(
    release,
  );
  if (reasons.length > 0) notify(reasons.join(' '), { tone: 'error' });
  return file;
}

export async function importLibrary(inputs: readonly Input[]): Promise<void> {
  notify('Reading the conversations…', { topic: 'library' });
  const read = new Map<string, Conversation>();
  for await (const { updates } of importInWorker(inputs, new AbortController().signal)) {
    for (const update of updates) read.set(update.header.id, applyUpdate(read.get(update.header.id), update));
  }
  const conversations = [...read.values()];
  const added = await addMissing(library, conversations).finally(release);
  const notes = conversations.flatMap(({ imported }) => imported?.notes ?? []);
  reportSaved(added, conversations.length - added, notes);
}

export function reportSaved(added: number, held: number, notes: readonly string[]): void {
  const losses = new Set(notes.filter((note) => note.includes(LIBRARY_LOSS)));
  const counts = `Added ${added} to your conversations. Already there: ${held}.`;
  notify([counts, ...losses].join(' '), { topic: 'library', lasting: losses.size > 0 });
}
