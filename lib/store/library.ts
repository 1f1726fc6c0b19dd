import { newConversation, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { newId } from '@/lib/conversation/id';
import { UNTITLED } from '@/lib/conversation/title';
import { firstExample } from '@/lib/lessons/examples/refund';
import { messageOf } from '@/lib/protocol/failure';
import { reasonOf, type Listed } from '@/lib/storage/library';
import { abandonActivity } from './activity';
import { markOpening, stoppedLastVisit } from './crash-guard';
import { pairAhead } from './long-history';
import { notify, notifyError } from './notices';
import { library } from './saving';
import { currentConversation, updateConversation, useWorkbench, type Selection } from './workbench';

export { DAYS_IN_BIN, type Listed } from '@/lib/storage/library';

const BLANK = 'blank';

interface OpenOptions {
  /** `now` for what the user brought, `once-changed` for an example or a saved one, `never` for a lesson. */
  readonly save?: 'now' | 'once-changed' | 'never';
  readonly selection?: Selection;
  readonly example?: string;
}

/** Counts what the user has asked to open, so that a slow one does not take the place of a later one. */
let openings = 0;

export function openConversation(
  conversation: Conversation,
  { save = 'now', selection, example }: OpenOptions = {},
): void {
  openings++;
  abandonActivity();
  const scratch = save === 'never';
  if (save === 'now') void library.save(conversation);
  markOpening(scratch || example ? undefined : conversation.id);
  useWorkbench.setState({ ready: true, conversation, scratch, example, selection, halt: undefined });
  library.release(conversation.id);
}

export function openFirstExample(): void {
  openConversation(firstExample(), { save: 'once-changed', example: 'refund' });
}

export function openBlank(): void {
  openConversation(newConversation(UNTITLED), { save: 'once-changed', example: BLANK });
}

/** False where there is no such example. */
export async function openExample(id: string, selection?: Selection): Promise<boolean> {
  const opening = ++openings;
  const { EXAMPLES } = await import('@/lib/lessons/examples');
  const conversation =
    id === BLANK ? newConversation(UNTITLED) : await EXAMPLES.find((example) => example.id === id)?.load();
  if (conversation && opening === openings)
    openConversation(conversation, { save: 'once-changed', example: id, selection });
  return conversation !== undefined;
}

/** False where this browser holds no such conversation. */
export async function openSaved(id: string, selection?: Selection): Promise<boolean> {
  const opening = ++openings;
  const loaded = await library.load(id);
  if (!loaded) return false;
  markOpening(id);
  await pairAhead(loaded);
  // Another tab may have added to it meanwhile.
  const conversation = await library.load(id);
  if (!conversation) return false;
  // One that is damaged throws here, while the page still shows what it did.
  historyOf(conversation);
  if (opening === openings) openConversation(conversation, { save: 'once-changed', selection });
  return true;
}

/** For an opening that takes no click, and so must not lead into a trap. Says why, where it gives false. */
export async function reopen(id: string, selection?: Selection): Promise<boolean> {
  const title = (await library.list()).find((listed) => listed.id === id)?.title;
  if (title === undefined) {
    notify('This browser does not hold the conversation that the address names.', { lasting: true });
    return false;
  }
  if (await stoppedLastVisit(id)) {
    const action = { label: 'Open it anyway', run: () => void openSaved(id, selection).catch(notifyError) };
    notify(`"${title}" was left closed, because the page froze or crashed when it was last opened.`, {
      lasting: true,
      action,
    });
    return false;
  }
  return openSaved(id, selection).catch((error: unknown) => {
    markOpening(undefined);
    notify(`"${title}" could not be opened. ${messageOf(error)}`, { tone: 'error' });
    return false;
  });
}

export async function reopenLatest(exceptId?: string): Promise<boolean> {
  const latest = (await library.list()).find(({ id, deletedAt }) => !deletedAt && id !== exceptId);
  return latest !== undefined && reopen(latest.id);
}

/** Where nothing else is to be shown. */
export async function openLatestOrExample(): Promise<void> {
  if (!(await reopenLatest().catch(notifyError))) openFirstExample();
}

export async function renameConversation(id: string, title: string): Promise<void> {
  const rename = (conversation: Conversation): Conversation => ({ ...conversation, title });
  if (currentConversation().id === id) return updateConversation(rename);
  const outcome = await library.update(id, rename);
  if (outcome.kind === 'failed' && !library.failure) throw new Error(outcome.reason);
}

export async function duplicateConversation(id: string): Promise<void> {
  const original = currentConversation().id === id ? currentConversation() : await library.load(id);
  if (!original) return;
  const title = `${original.title} (copy)`;
  openConversation({ ...original, id: newId(), title, createdAt: Date.now(), inFlight: undefined });
}

export async function deleteConversation({ id, title, updatedAt }: Listed): Promise<void> {
  const wasOpen = currentConversation().id === id;
  if (wasOpen && !(await reopenLatest(id))) openBlank();
  // An example that was never changed has nothing to keep.
  if (!updatedAt && library.statusOf(id) === 'new') return;
  const undo = async (): Promise<void> => {
    await library.restore(id);
    if (wasOpen) await openSaved(id);
  };
  try {
    await library.remove(id);
    notify(`Moved "${title}" to the bin.`, {
      action: { label: 'Undo', run: () => void undo().catch(notifyError) },
    });
  } catch (error) {
    // On a full disk, this is the way to make room.
    const action = { label: 'Delete for good', run: () => void library.erase(id).catch(notifyError) };
    notify(`"${title}" could not be moved to the bin. ${reasonOf(error)}`, { tone: 'error', action });
  }
}
