import { DAYS_IN_BIN } from '@/lib/storage/library';
import { changeBranch } from './activity';
import { openNamedFiles, wasReadingNamedFiles } from './import';
import { openExample, openFirstExample, openLatestOrExample, reopen, reopenLatest } from './library';
import { connectLocalServer } from './local-server';
import {
  conversationOfEntry,
  fragmentOf,
  pathOf,
  readFragment,
  selectionAt,
  takeFromFragment,
  tieEntryTo,
  viewIn,
  writeFragment,
} from './location';
import { reveal } from './navigation';
import { notifyError } from './notices';
import { followPrices } from './prices';
import { foldSetupForReading } from './reading';
import { library, startSaving } from './saving';
import { namedSuites } from './suite/named';
import { showConversation, showView, useUi, type View } from './ui';
import { currentConversation, useWorkbench, type Selection } from './workbench';

/**
 * Opens what the command or the URL names, else the latest conversation, else the first example; then keeps the URL
 * current. `prepareToOpen` loads the views that a trace needs.
 */
export function startWorkbench(prepareToOpen?: () => void): () => void {
  const listening = new AbortController();
  const { pathname } = location;
  /** While the page is following the URL, the URL does not follow the page. */
  let arrivals = 0;
  let written: { readonly id: string; readonly view: View; readonly fragment: string } | undefined;

  /** Each conversation and view gets an entry in the browser's history, so that Back leads to the one before. */
  const writeUrl = (): void => {
    const state = useWorkbench.getState();
    if (arrivals > 0 || state.scratch || location.pathname !== pathname) return;
    const { id } = state.conversation;
    const { view } = useUi.getState();
    const fields = fragmentOf(state, view, library.statusOf(id) === 'new');
    if (String(fields) !== written?.fragment)
      writeFragment(fields, written && (written.id !== id || written.view !== view) ? 'push' : 'replace');
    tieEntryTo(id);
    written = { id, view, fragment: String(fields) };
  };
  const arrive = async (): Promise<void> => {
    const isLaunch = wasReadingNamedFiles() || readFragment().has('token');
    const connected = connectLocalServer();
    const shared = takeFromFragment('share');
    arrivals++;
    showView(viewIn(readFragment()));
    const isDirect = isLaunch && !shared && !useWorkbench.getState().ready;
    const reading = isDirect && (await connected.then(() => goStraightToNamedFiles(prepareToOpen)));
    if (!reading) await openFromUrl().catch(notifyError);
    const { ready, scratch } = useWorkbench.getState();
    if (reading && !ready && useUi.getState().view !== 'traces') await openLatestOrExample();
    else if (reading ? !ready : scratch) openFirstExample();
    arrivals--;
    written = undefined;
    writeUrl();
    if (shared) await import('./share').then(({ openShared }) => openShared(shared)).catch(notifyError);
    await connected;
    if (!isLaunch) return;
    if (!isDirect) void openNamedFiles();
    const suites = await namedSuites();
    if (suites.length > 0)
      await import('./suite/files').then(({ openNamedSuites }) => openNamedSuites(suites)).catch(notifyError);
    else if (!shared)
      await import('./tool-servers').then(({ startFromModules }) => startFromModules()).catch(notifyError);
  };

  startSaving();
  followPrices(listening.signal);
  void arrive().then(() => library.emptyBin(DAYS_IN_BIN).catch(() => undefined));
  addEventListener('hashchange', () => void arrive(), { signal: listening.signal });
  const subscriptions = [
    useWorkbench.subscribe(({ conversation }, before) => {
      if (arrivals === 0 && conversation.id !== before.conversation.id) showConversation();
      writeUrl();
    }),
    useUi.subscribe(writeUrl),
    foldSetupForReading(),
  ];
  return () => {
    listening.abort();
    subscriptions.forEach((unsubscribe) => unsubscribe());
  };
}

/** Waits until they have something to show, so that nothing else is drawn first. False where none were named. */
async function goStraightToNamedFiles(prepareToOpen?: () => void): Promise<boolean> {
  const opened = openNamedFiles();
  if (!opened) return false;
  prepareToOpen?.();
  const subscriptions: (() => void)[] = [];
  const changed = new Promise((resolve) =>
    subscriptions.push(
      useWorkbench.subscribe(resolve),
      useUi.subscribe(({ view }) => view === 'traces' && resolve(view)),
    ),
  );
  await Promise.race([opened, changed]);
  subscriptions.forEach((unsubscribe) => unsubscribe());
  return true;
}

async function openFromUrl(): Promise<void> {
  const fields = readFragment();
  const selection = selectionAt(fields.get('at') ?? '');
  const id = await openNamed(fields, selection);
  const open = currentConversation();
  // An example need not open on its first branch.
  const current = Number(fields.get('branch') ?? (fields.has('example') ? open.current : 0));
  if (open.id === id && current !== open.current && open.branches[current] && !open.inFlight)
    changeBranch(() => ({ ...open, current }), selection);
}

/** Gives the id of the conversation that the URL names, where that could be opened. */
async function openNamed(fields: URLSearchParams, selection?: Selection): Promise<string | undefined> {
  const { conversation, scratch, selection: selected } = useWorkbench.getState();
  const example = fields.get('example');
  const begun = example ? conversationOfEntry() : undefined;
  const isKept = begun && (begun === conversation.id || library.statusOf(begun) !== 'new');
  if (example && !isKept && (await openExample(example, selection))) return currentConversation().id;

  const id = isKept ? begun : fields.get('conversation');
  if (!id && scratch) await reopenLatest();
  if (!id) return undefined;
  if (id !== conversation.id || scratch) return (await reopen(id, selection)) ? id : undefined;
  // Selecting the same again would scroll to it.
  if (fields.get('at') !== (selected ? pathOf(selected) : null)) reveal(selection);
  return id;
}
