import { create } from 'zustand';
import { settleInFlight } from '@/lib/conversation/append';
import type { Conversation } from '@/lib/conversation/conversation';
import { newId } from '@/lib/conversation/id';
import { messageOf } from '@/lib/protocol/failure';
import { loadConversation, saveConversation, SaveConflict, type Stored } from '@/lib/storage/conversations';
import { notify } from './notices';
import { currentConversation, useWorkbench } from './workbench';

interface SavingState {
  readonly saving: boolean;
  /** Why the last save failed. The work is still in memory, and every change tries again. */
  readonly error?: string;
  /** Goes up whenever any tab changes the list of conversations. */
  readonly changes: number;
}

export const useSaving = create<SavingState>(() => ({ saving: false, changes: 0 }));

/** By id, the latest version of each conversation that has not reached the database. */
const unsaved = new Map<string, Conversation>();
/** By id, what the database holds of the open conversation and of those still being saved. */
const stored = new Map<string, Stored>();
/** The open conversation as it was read or made. Until it is changed there is nothing to save. */
let untouched: Conversation | undefined;
let writing: Promise<void> | undefined;
let otherTabs: BroadcastChannel | undefined;

/** Saves each change as it happens, and follows other tabs. */
export function startSaving(): void {
  if (otherTabs) return;
  otherTabs = new BroadcastChannel('loopstep');
  otherTabs.onmessage = ({ data: id }: MessageEvent<string>) => {
    countChange();
    void follow(id);
  };
  useWorkbench.subscribe(({ conversation, scratch }, before) => {
    const changed = conversation !== before.conversation || before.scratch;
    if (changed && !scratch && conversation !== untouched) void save(conversation);
  });
  addEventListener('beforeunload', (event) => {
    if (unsaved.size > 0) event.preventDefault();
  });
}

/** An example or a blank conversation is not saved until it is changed. */
export const isUntouchedAndNew = (conversation: Conversation): boolean =>
  conversation === untouched && !stored.has(conversation.id);

export function markUntouched(conversation: Conversation): void {
  untouched = conversation;
}

/** Also takes a conversation that is not open. Resolves once it is written, or has failed to be. */
export function save(conversation: Conversation): Promise<void> {
  unsaved.set(conversation.id, conversation);
  return saveAll();
}

export function saveAll(): Promise<void> {
  writing ??= Promise.resolve().then(writeUnsaved);
  return writing;
}

export function discardUnsaved(id: string): Conversation | undefined {
  const conversation = unsaved.get(id);
  unsaved.delete(id);
  return conversation;
}

export const unsavedConversations = (): Conversation[] => [...unsaved.values()];

/** The latest version of a conversation, ready to be changed and saved. */
export async function read(id: string): Promise<Conversation | undefined> {
  await writing;
  const { conversation: open, scratch } = useWorkbench.getState();
  const inMemory = open.id === id && !scratch ? open : unsaved.get(id);
  if (inMemory) return inMemory;
  const loaded = await loadConversation(id);
  if (loaded) stored.set(id, loaded);
  return loaded && settleInFlight(loaded.conversation, 'closed');
}

export function announceChange(id: string): void {
  otherTabs?.postMessage(id);
  countChange();
}

const countChange = (): void => useSaving.setState(({ changes }) => ({ changes: changes + 1 }));

async function writeUnsaved(): Promise<void> {
  useSaving.setState({ saving: true });
  let error: string | undefined;
  // A Map's iterator also visits what is added on the way, so changes made during a write go in the next.
  for (const [id, conversation] of unsaved) {
    try {
      stored.set(id, await saveConversation(conversation, stored.get(id)));
      const latest = discardUnsaved(id);
      if (latest && latest !== conversation) unsaved.set(id, latest);
      announceChange(id);
    } catch (cause) {
      if (cause instanceof SaveConflict) keepAsCopy(id);
      else error = isDiskFull(cause) ? "This browser's storage is full." : messageOf(cause);
    }
  }
  writing = undefined;
  useSaving.setState({ saving: false, error });
}

const isDiskFull = (error: unknown): boolean =>
  error instanceof DOMException && error.name === 'QuotaExceededError';

/** Two tabs changed one conversation at once. Neither wins: this tab's version goes on under a new name. */
function keepAsCopy(id: string): void {
  const ours = discardUnsaved(id);
  if (!ours) return;
  const copy = { ...ours, id: newId(), title: `${ours.title} (this tab's copy)` };
  unsaved.set(copy.id, copy);
  if (currentConversation().id === id) useWorkbench.setState({ conversation: copy });
  notify('Another tab changed this conversation at the same time. Both versions are kept.', {
    lasting: true,
  });
}

async function follow(id: string): Promise<void> {
  const before = useWorkbench.getState();
  if (before.conversation.id !== id || before.activity || unsaved.has(id)) return;
  const loaded = await loadConversation(id, stored.get(id));
  const isNewer = loaded && loaded.revision > (stored.get(id)?.revision ?? 0);
  if (!isNewer || currentConversation().id !== id || unsaved.has(id)) return;
  stored.set(id, loaded);
  untouched = loaded.conversation;
  useWorkbench.setState({ conversation: loaded.conversation, halt: undefined });
}

/** Lets go of conversations that are saved and no longer open. */
export function releaseClosed(): void {
  for (const id of stored.keys()) if (id !== currentConversation().id && !unsaved.has(id)) stored.delete(id);
}
