import { checkAhead } from '@/lib/contract/ahead';
import { checkBranch } from '@/lib/contract/conversation';
import { BRANCHES_SEARCHED, placeOfRefusal } from '@/lib/contract/error-place';
import { findingsByPlace } from '@/lib/contract/places';
import { isFault } from '@/lib/contract/rebuilt';
import { branchOf, isTrace, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { rowAt } from '@/lib/conversation/tree';
import { spoken } from '@/lib/messages/catalogue';
import { inSlices, nextPaint, nextTask } from '@/lib/util/next-task';
import { showPlace, UNCHECKED, useFindings } from '.';
import { isEngaged } from '../place';
import { currentConversation, useWorkbench } from '../workbench';

/** Even with every message known, going over more than these takes a frame. */
const LONG_HISTORY = 2000;

let isWatching = false;
/** The conversation whose long history is being read, a slice at a time. */
let warming: string | undefined;
/** The report is of the conversation as it was before its last change. */
let isBehind = false;

export function watchFindings(): void {
  if (isWatching) return;
  isWatching = true;
  void checkNewlyOpened();
  spoken.listen(() => void checkNewlyOpened());
  useWorkbench.subscribe(({ conversation }, { conversation: before }) => {
    if (conversation.id !== before.id) void checkNewlyOpened();
    else if (warming !== conversation.id && affectsRequest(conversation, before)) checkChange();
  });
}

/** In a long history the change is painted first. */
function checkChange(): void {
  if (historyOf(currentConversation()).messages.length <= LONG_HISTORY) return check();
  isBehind = true;
  void nextPaint().then(catchUp);
}

function catchUp(): void {
  if (isBehind && !warming) check();
}

/** Drafts and a response that is still arriving do not. */
export function affectsRequest(now: Conversation, before: Conversation): boolean {
  const [branch, earlier] = [branchOf(now), branchOf(before)];
  return now.tree !== before.tree || branch.head !== earlier.head || branch.setup !== earlier.setup;
}

async function checkNewlyOpened(): Promise<void> {
  const conversation = currentConversation();
  warming = conversation.id;
  useFindings.setState({ ...UNCHECKED, unfolded: undefined });
  // The task that draws a conversation for the first time is long enough.
  await nextTask();
  const isOpen = (): boolean => currentConversation().id === conversation.id;
  if (!(await inSlices(checkAhead(conversation), isOpen))) return;
  warming = undefined;
  check();
}

function check(): void {
  isBehind = false;
  const report = checkBranch(currentConversation());
  useFindings.setState({ report, ...findingsByPlace(report) });
}

/** A long history is checked a slice at a time. To ask for its errors sooner would check it all in one task. */
export async function checked(): Promise<void> {
  watchFindings();
  // A hidden tab has no frame to wait for.
  if (isBehind) await nextTask().then(catchUp);
  return new Promise((resolve) => {
    const settle = (): void => {
      if (!useFindings.getState().report) return;
      stop();
      resolve();
    };
    const stop = useFindings.subscribe(settle);
    settle();
  });
}

/** After the open branch come those that end in a failed request, as the likeliest to hold an error. */
export async function goToFirstError(conversation: Conversation): Promise<void> {
  await checked();
  const isWanted = (): boolean => {
    const { selection } = useWorkbench.getState();
    const hasMovedOn = selection?.block !== undefined || Boolean(selection?.message);
    return !hasMovedOn && !isEngaged() && currentConversation().id === conversation.id;
  };
  if (!isWanted()) return;
  const { tree, branches, current } = conversation;
  const failed = new Set(tree.exchanges.filter(({ failure }) => failure).map(({ parent }) => parent));
  const endsInFailure = (id: BranchId): number => Number(failed.has(rowAt(branches, id).head));
  const others = isTrace(conversation)
    ? [...branches.keys()].sort((a, b) => endsInFailure(b) - endsInFailure(a))
    : [];
  await showFirstError([current, ...others.slice(0, BRANCHES_SEARCHED)], isWanted);
}

/** A trace that has just been opened goes to what its 400 names, or else to the first fault of these branches. */
async function showFirstError(branches: readonly BranchId[], isWanted: () => boolean): Promise<void> {
  const conversation = currentConversation();
  const { report } = useFindings.getState();
  const refused = placeOfRefusal(conversation);
  if (refused) return showPlace(refused);
  function* search(): Generator<undefined> {
    for (const branch of new Set(branches)) {
      const there = { ...conversation, current: branch };
      yield* checkAhead(there, conversation);
      const known = branch === conversation.current ? report : undefined;
      const finding = (known ?? checkBranch(there)).findings.find(isFault);
      if (finding) return showPlace({ branch, path: finding.path, finding });
      yield;
    }
  }
  await inSlices(search(), isWanted);
}
