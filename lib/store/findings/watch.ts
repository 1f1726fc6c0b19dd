import { checkRequest } from '@/lib/contract/check';
import { checkBranch } from '@/lib/contract/conversation';
import { BRANCHES_SEARCHED, placeOfRefusal } from '@/lib/contract/error-place';
import { findingsByPlace } from '@/lib/contract/places';
import { isFault } from '@/lib/contract/rebuilt';
import { branchOf, isTrace, type BranchId, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { rowAt } from '@/lib/conversation/tree';
import { spoken } from '@/lib/messages/catalogue';
import { sleep } from '@/lib/util/sleep';
import { showPlace, UNCHECKED, useFindings } from '.';
import { isEngaged } from '../place';
import { currentConversation, useWorkbench } from '../workbench';

/** About as many messages as can be checked for the first time without holding up a frame or two. */
const MESSAGES_PER_SLICE = 2000;

let isWatching = false;
/** The conversation whose long history is being read, a slice at a time. */
let warming: string | undefined;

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

/** Even with every message known, going over a long history takes a frame, so the change is painted first. */
function checkChange(): void {
  if (historyOf(currentConversation()).messages.length <= MESSAGES_PER_SLICE) check();
  else requestAnimationFrame(() => setTimeout(() => warming ?? check()));
}

/** Drafts and a response that is still arriving do not. */
function affectsRequest(now: Conversation, before: Conversation): boolean {
  const [branch, earlier] = [branchOf(now), branchOf(before)];
  return now.tree !== before.tree || branch.head !== earlier.head || branch.setup !== earlier.setup;
}

async function checkNewlyOpened(): Promise<void> {
  const conversation = currentConversation();
  const { messages } = historyOf(conversation);
  warming = conversation.id;
  useFindings.setState({ ...UNCHECKED, unfolded: undefined });
  for (let length = MESSAGES_PER_SLICE; length < messages.length; length += MESSAGES_PER_SLICE) {
    await sleep();
    if (currentConversation().id !== conversation.id) return;
    checkRequest(branchOf(conversation).setup, messages.slice(0, length), 'record');
  }
  warming = undefined;
  check();
}

function check(): void {
  const report = checkBranch(currentConversation());
  useFindings.setState({ report, ...findingsByPlace(report) });
}

/** A long history is checked a slice at a time. To ask for its errors sooner would check it all in one task. */
export function checked(): Promise<void> {
  watchFindings();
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
  const refused = placeOfRefusal(conversation);
  if (refused) return showPlace(refused);
  for (const branch of new Set(branches)) {
    const finding = checkBranch({ ...conversation, current: branch }).findings.find(isFault);
    if (finding) return showPlace({ branch, path: finding.path, finding });
    if (conversation.tree.nodes.length > MESSAGES_PER_SLICE) await sleep();
    if (!isWanted()) break;
  }
  return undefined;
}
