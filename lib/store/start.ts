import { firstExample } from '@/lib/lessons/examples/refund';
import { DAYS_IN_BIN } from '@/lib/storage/library';
import { changeBranch } from './activity';
import { openNamedFiles } from './import';
import { openConversation, openExample, reopen, reopenLatest } from './library';
import { connectLocalServer } from './local-server';
import { fragmentOf, readFragment, selectionAt, takeFromFragment, writeFragment } from './location';
import { reveal } from './navigation';
import { notifyError } from './notices';
import { followPrices } from './prices';
import { library, startSaving } from './saving';
import { currentConversation, useWorkbench } from './workbench';

/** Opens what the URL names, else the latest conversation, else the first example; then keeps the URL current. */
export function startWorkbench(): () => void {
  const listening = new AbortController();
  const { pathname } = location;
  /** While the page is following the URL, the URL does not follow the page. */
  let arrivals = 0;
  let written: { readonly id: string; readonly fragment: string } | undefined;

  /** Each conversation gets an entry in the browser's history, so that Back leads to the one before. */
  const writeUrl = (): void => {
    const state = useWorkbench.getState();
    if (arrivals > 0 || state.scratch || location.pathname !== pathname) return;
    const { id } = state.conversation;
    const fields = fragmentOf(state, library.statusOf(id) === 'new');
    if (String(fields) !== written?.fragment)
      writeFragment(fields, written && written.id !== id ? 'push' : 'replace');
    written = { id, fragment: String(fields) };
  };
  const arrive = async (): Promise<void> => {
    const isLaunch = readFragment().has('token');
    const connected = connectLocalServer();
    const shared = takeFromFragment('share');
    arrivals++;
    await openFromUrl().catch(notifyError);
    if (useWorkbench.getState().scratch)
      openConversation(firstExample(), { save: 'once-changed', example: 'refund' });
    arrivals--;
    written = undefined;
    writeUrl();
    if (shared) await import('./share').then(({ openShared }) => openShared(shared)).catch(notifyError);
    await connected;
    if (isLaunch) openNamedFiles();
  };

  startSaving();
  followPrices(listening.signal);
  void arrive().then(() => library.emptyBin(DAYS_IN_BIN).catch(() => undefined));
  addEventListener('hashchange', () => void arrive(), { signal: listening.signal });
  const unsubscribe = useWorkbench.subscribe(writeUrl);
  return () => {
    listening.abort();
    unsubscribe();
  };
}

async function openFromUrl(): Promise<void> {
  const fields = readFragment();
  const [id, example] = [fields.get('conversation'), fields.get('example')];
  const selection = selectionAt(fields.get('at') ?? '');
  const { conversation, scratch } = useWorkbench.getState();
  if (example && (await openExample(example, selection))) return;
  if (!id && scratch) await reopenLatest();
  if (!id) return;

  if (id === conversation.id && !scratch) reveal(selection);
  else if (!(await reopen(id, selection))) return;
  const current = Number(fields.get('branch') ?? 0);
  const open = currentConversation();
  if (open.id === id && current !== open.current && open.branches[current] && !open.inFlight)
    changeBranch(() => ({ ...open, current }), selection);
}
