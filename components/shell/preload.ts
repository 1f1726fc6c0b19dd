import { BranchPicker } from '@/components/branches/BranchMenu';
import { VIEWS } from '@/components/views/list';
import { useImport } from '@/lib/store/import/state';
import { sleep } from '@/lib/util/sleep';
import { DIALOGS } from './Dialogs';
import { ModelPanel } from './ModelMenu';
import { ConversationList } from './TopBar';

/** For Safari, which does not say when it is idle. */
const PAUSE_MS = 100;

const whenIdle = (): Promise<unknown> =>
  'requestIdleCallback' in window ? new Promise((resolve) => requestIdleCallback(resolve)) : sleep(PAUSE_MS);

/** Fetches all that a key or the top bar opens, one at a time and the likeliest first, but never while a trace is read. */
export async function preloadScreens(): Promise<void> {
  const views = VIEWS.flatMap(({ Content }) => Content ?? []);
  const first = [DIALOGS.palette, DIALOGS.open, ConversationList, ModelPanel, BranchPicker, ...views];
  for (const screen of new Set([...first, ...Object.values(DIALOGS)])) {
    do await whenIdle();
    while (useImport.getState().reading);
    await screen.preload();
  }
}
