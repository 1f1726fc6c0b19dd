import { useSyncExternalStore } from 'react';
import type { Conversation } from '@/lib/conversation/conversation';
import { merge } from '@/lib/conversation/merge';
import { Library, type LibraryChange } from '@/lib/storage/library';
import { notify } from './notices';
import { isEngaged } from './place';
import { useWorkbench } from './workbench';

export const library = new Library(globalThis.navigator?.locks);

export const useLibrary = <Value>(read: () => Value): Value => useSyncExternalStore(library.watch, read);

let isStarted = false;
/** What the library last put on the page, which is no change to be saved. */
let followed: Conversation | undefined;
/** Another tab's request on another branch, which the page does not show while the user is engaged on this one. */
let unshown: { readonly shown: Conversation; readonly latest: Conversation } | undefined;

/** Ties the workbench to the library, both ways, for as long as the page lives. */
export function startSaving(): void {
  if (isStarted) return;
  isStarted = true;
  library.watch(follow);
  useWorkbench.subscribe((_state, before) => {
    // An earlier subscriber may have changed it again.
    const { conversation, scratch } = useWorkbench.getState();
    if (conversation.id !== unshown?.shown.id) unshown = undefined;
    const isChanged = conversation !== before.conversation && conversation.id === before.conversation.id;
    if (isChanged && !scratch && conversation !== followed) save(conversation);
  });
  const stopWaiting = library.watch(({ id }) => {
    if (library.statusOf(id) !== 'saved') return;
    stopWaiting();
    // Otherwise the browser may clear the database when the disk runs low. A plain-HTTP host cannot ask.
    void navigator.storage?.persist();
  });
  addEventListener('beforeunload', (event) => {
    if (library.unsaved.length > 0) event.preventDefault();
  });
}

function save(ours: Conversation): void {
  const merged = unshown ? merge(unshown.shown, ours, unshown.latest) : ours;
  void (merged ? library.save(merged) : library.saveAsCopy(ours));
}

const placeOf = ({ current, branches }: Conversation): string => `${current} ${branches[current]?.head}`;

function follow({ id, latest }: LibraryChange): void {
  const { conversation, activity, halt } = useWorkbench.getState();
  if (!latest) return;
  if (id === unshown?.shown.id) unshown = undefined;
  if (latest === conversation) return;
  if (latest.id !== id) {
    notify('Another tab was changing this conversation at the same time. Both versions are kept.', {
      lasting: true,
    });
  }
  if (id !== conversation.id) return;
  // A Step or Run must end where it began, and a dialog belongs to its branch.
  const keepsBranch = isEngaged() && latest.current !== conversation.current;
  if (keepsBranch && latest.inFlight) return void (unshown = { shown: conversation, latest });
  const next = keepsBranch ? { ...latest, current: conversation.current } : latest;
  const hasMoved = placeOf(next) !== placeOf(conversation);
  if (hasMoved && activity && latest.id === id) return void library.saveAsCopy(conversation);
  followed = next;
  useWorkbench.setState({ conversation: next, halt: hasMoved ? undefined : halt });
}
