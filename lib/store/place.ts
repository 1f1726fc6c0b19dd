import type { BranchId } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/shell';
import { notify, notifyError } from './notices';
import { closeDialog, useUi } from './ui';
import { currentConversation, useWorkbench } from './workbench';

/**
 * An action belongs to the place where it was begun. What arrives by itself asks before it moves the page
 * (`offerPage`). Where the page moves all the same, a dialog closes (`tieDialogsToPlace`) and what was being
 * awaited is given up (`inPlace`).
 */
interface Place {
  readonly id: string;
  readonly current: BranchId;
}

const isSamePlace = (one: Place, other: Place): boolean =>
  one.id === other.id && one.current === other.current;

/** Awaits something on behalf of the open branch, and throws if another is open by then. */
export async function inPlace<Value>(pending: Promise<Value>): Promise<Value> {
  const begun = currentConversation();
  const value = await pending;
  if (isSamePlace(begun, currentConversation())) return value;
  throw new Error(t.leftBranch({ title: begun.title }));
}

/** These are about what is to be opened next, or about nothing that is open. */
const DIALOGS_OF_NO_PLACE = ['attach', 'open', 'shortcuts'];

function hasDialogOfPlace(): boolean {
  const { dialog } = useUi.getState();
  return dialog !== undefined && !DIALOGS_OF_NO_PLACE.includes(dialog);
}

export function tieDialogsToPlace(): () => void {
  const unsubscribe = useWorkbench.subscribe(({ conversation }, before) => {
    // The palette has begun nothing yet, and may have been opened for what was still loading.
    if (useUi.getState().dialog === 'palette') return;
    if (hasDialogOfPlace() && !isSamePlace(conversation, before.conversation)) closeDialog();
  });
  const navigation = window.navigation as Navigation | undefined;
  navigation?.addEventListener('navigate', closeDialogOnBack);
  return () => {
    unsubscribe();
    navigation?.removeEventListener('navigate', closeDialogOnBack);
  };
}

/** With a dialog open, the browser's Back means "back to the page", as it does on a phone. */
function closeDialogOnBack(event: NavigateEvent): void {
  if (event.navigationType !== 'traverse' || !event.cancelable || !hasDialogOfPlace()) return;
  event.preventDefault();
  closeDialog();
}

const holds = new Set<Promise<unknown>>();

/** Keeps the page from being taken over while work that the user began is under way. */
export function holdPage<Value>(work: Promise<Value>): Promise<Value> {
  holds.add(work);
  return work.finally(() => holds.delete(work));
}

const TYPED_IN = ':is(textarea, input:read-write):focus:not(dialog *)';

/** Whether the user is in the middle of something that another conversation or branch would cut short. */
export function isEngaged(): boolean {
  if (hasDialogOfPlace() || holds.size > 0 || useWorkbench.getState().activity) return true;
  const page = globalThis.document as Document | undefined;
  return Boolean(
    page?.querySelector('[popover=auto]:popover-open') ??
    page?.querySelector<HTMLInputElement>(TYPED_IN)?.value,
  );
}

/** Whoever asks for another conversation has finished with the dialog or the field that they were in. */
export function disengage(): void {
  if (hasDialogOfPlace()) closeDialog();
  document.querySelector<HTMLElement>(TYPED_IN)?.blur();
}

/** Shows what has arrived by itself. If the user is engaged, a notice with this `news` offers it instead. */
export async function offerPage(news: string, show: () => unknown): Promise<void> {
  const run = async (): Promise<void> => {
    await show();
  };
  if (!isEngaged()) return run();
  const action = { label: t.open, run: () => void run().catch(notifyError) };
  notify(news, { action, lasting: true, topic: 'arrival' });
}
