import { firstExample } from '@/lib/lessons/examples/refund';
import { listConversations } from '@/lib/storage/conversations';
import { changeBranch } from './activity';
import { openNamedFiles } from './import';
import { emptyTrash, openConversation, openSaved } from './library';
import { connectLocalServer } from './local-server';
import { fragmentOf, readFragment, selectionAt, takeFromFragment, writeFragment } from './location';
import { notifyError } from './notices';
import { startSaving } from './saving';
import { currentConversation, useWorkbench } from './workbench';

/** Opens what the URL names, else the latest conversation, else the first example; then keeps the URL current. */
export function startWorkbench(): () => void {
  const listening = new AbortController();
  startSaving();
  const arrive = async (): Promise<void> => {
    const isLaunch = readFragment().has('token');
    const connected = connectLocalServer();
    const shared = takeFromFragment('share');
    await openFromUrl().catch(notifyError);
    if (useWorkbench.getState().scratch) openConversation(firstExample(), { save: 'once-changed' });
    if (shared) await import('./share').then(({ openShared }) => openShared(shared)).catch(notifyError);
    await connected;
    if (isLaunch) openNamedFiles();
  };
  void arrive().then(() => emptyTrash().catch(() => undefined));
  addEventListener('hashchange', () => void arrive(), { signal: listening.signal });

  const unsubscribe = useWorkbench.subscribe((state, before) => {
    const moved = String(fragmentOf(state)) !== String(fragmentOf(before)) || before.scratch;
    if (moved && !state.scratch) writeFragment(fragmentOf(state));
  });
  return () => {
    listening.abort();
    unsubscribe();
  };
}

async function openFromUrl(): Promise<void> {
  const fields = readFragment();
  const id = fields.get('conversation');
  const selection = selectionAt(fields.get('at') ?? '');
  if (id && (await openSaved(id, selection))) {
    const current = Number(fields.get('branch') ?? 0);
    const open = currentConversation();
    if (current !== open.current && open.branches[current])
      changeBranch(() => ({ ...open, current }), selection);
  } else if (useWorkbench.getState().scratch) {
    const [latest] = await listConversations();
    if (latest) await openSaved(latest.id);
  }
}
