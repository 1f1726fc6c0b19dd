import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { UNTITLED } from '@/lib/conversation/title';
import { listConversations, markDeleted, purgeDeleted } from '@/lib/storage/conversations';
import { abandonActivity } from './activity';
import { pairAhead } from './long-history';
import { NOTICE_MS, notify, notifyError } from './notices';
import { announceChange, discardUnsaved, markUntouched, read, releaseClosed, save, saveAll } from './saving';
import { unsavedConversations } from './saving';
import { currentConversation, updateConversation, useWorkbench, type Selection } from './workbench';

export interface Listed {
  readonly id: string;
  readonly title: string;
  /** Both are absent for a conversation that could not be saved. */
  readonly updatedAt?: number;
  readonly messages?: number;
}

interface OpenOptions {
  /** `now` for what the user brought, `once-changed` for an example, `never` for a lesson. */
  readonly save?: 'now' | 'once-changed' | 'never';
  readonly selection?: Selection;
}

export function openConversation(
  conversation: Conversation,
  { save = 'now', selection }: OpenOptions = {},
): void {
  abandonActivity();
  if (save === 'once-changed') markUntouched(conversation);
  useWorkbench.setState({ ready: true, conversation, scratch: save === 'never', selection, halt: undefined });
  releaseClosed();
}

export function openBlank(): void {
  openConversation(newConversation(UNTITLED), { save: 'once-changed' });
}

/** False where this browser holds no such conversation. */
export async function openSaved(id: string, selection?: Selection): Promise<boolean> {
  const conversation = await read(id);
  if (!conversation) return false;
  await pairAhead(conversation);
  openConversation(conversation, { save: 'once-changed', selection });
  return true;
}

/** Newest first. */
export async function listLibrary(): Promise<Listed[]> {
  const saved = await listConversations().catch(() => []);
  const neverSaved = unsavedConversations().filter(({ id }) => !saved.some((summary) => summary.id === id));
  return [...neverSaved.map(({ id, title }) => ({ id, title })), ...saved];
}

export async function renameConversation(id: string, title: string): Promise<void> {
  if (currentConversation().id === id) return updateConversation((open) => ({ ...open, title }));
  const conversation = await read(id);
  if (conversation) await save({ ...conversation, title });
}

export async function duplicateConversation(id: string): Promise<void> {
  const original = await read(id);
  if (!original) return;
  const title = `${original.title} (copy)`;
  openConversation({ ...original, id: newId(), title, createdAt: Date.now(), inFlight: undefined });
}

export async function deleteConversation({ id, title }: Listed): Promise<void> {
  const wasOpen = currentConversation().id === id;
  if (wasOpen) {
    const other = (await listLibrary()).find((listed) => listed.id !== id);
    if (!other || !(await openSaved(other.id))) openBlank();
  }
  await saveAll();
  const neverSaved = discardUnsaved(id);
  await markDeleted(id, true);
  announceChange(id);

  const undo = async (): Promise<void> => {
    await markDeleted(id, false);
    if (neverSaved) await save(neverSaved);
    if (wasOpen) await openSaved(id);
    announceChange(id);
  };
  notify(`Deleted "${title}".`, { action: { label: 'Undo', run: () => void undo().catch(notifyError) } });
  setTimeout(() => void emptyTrash().catch(notifyError), NOTICE_MS + 1000);
}

/** Frees what can no longer be undone, and retries any save that was short of space. */
export async function emptyTrash(): Promise<void> {
  await purgeDeleted(Date.now() - NOTICE_MS);
  await saveAll();
}
