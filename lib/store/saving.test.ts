import 'fake-indexeddb/auto';
import { afterAll, expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { fork } from '@/lib/conversation/branches';
import { branchOf, newConversation, withBranch } from '@/lib/conversation/conversation';
import { Library } from '@/lib/storage/library';
import { openConversation, renameConversation } from './library';
import { library } from './saving';
import { startSaving } from './saving';
import { openDialog } from './ui';
import { currentConversation, updateConversation } from './workbench';

vi.stubGlobal('addEventListener', () => {});
// Before the library is made: newer Nodes have Web Locks, and the other tab here holds none.
vi.hoisted(() => vi.stubGlobal('navigator', {}));
const otherTab = new Library();
afterAll(() => [library, otherTab].forEach((tab) => tab.close()));

/** This tab has a dialog open on the first branch, and the other has sent a request on a second. */
async function engagedElsewhere() {
  startSaving();
  openConversation(appendMessage(newConversation('Shared'), { role: 'user', content: 'Hello' }));
  await library.flush();
  openDialog('export');
  const { id } = currentConversation();
  await otherTab.update(id, (saved) => ({
    ...fork(saved, 0),
    inFlight: { source: 'api', parent: null, setup: branchOf(saved).setup },
  }));
  await library.load(id);
  return id;
}

test("another tab's request on another branch leaves an engaged user in place, and both changes are kept", async () => {
  const id = await engagedElsewhere();
  updateConversation((conversation) => withBranch(conversation, { prompt: 'mine' }));
  await renameConversation(id, 'Renamed');
  await library.flush();
  expect(currentConversation()).toMatchObject({ id, current: 0 });
  expect(await otherTab.load(id)).toMatchObject({
    title: 'Renamed',
    current: 1,
    inFlight: { source: 'api' },
    branches: [{ prompt: 'mine' }, {}],
  });
});

test('a request of its own then goes on in a copy', async () => {
  const id = await engagedElsewhere();
  const inFlight = { source: 'simulator', parent: 0, setup: branchOf(currentConversation()).setup } as const;
  updateConversation((conversation) => ({ ...conversation, inFlight }));
  await library.flush();
  expect(currentConversation()).toMatchObject({ title: "Shared (this tab's copy)", current: 0, inFlight });
  expect(await otherTab.load(id)).toMatchObject({ title: 'Shared', inFlight: { source: 'api' } });
});
