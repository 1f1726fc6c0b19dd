import type { Conversation } from '@/lib/conversation/conversation';
import { withoutDeletedBranches } from '@/lib/conversation/deleted-branches';
import { onlyCurrentRun } from '@/lib/conversation/only-run';
import { redact, type Redaction } from './redact';
import type { Term } from './terms';

export interface ShareOptions {
  readonly terms?: readonly Term[];
  readonly allBranches?: boolean;
  /** Keys that the user gave, which go whatever they look like. */
  readonly ownKeys?: readonly string[];
}

/** What goes into a page, a file or a link for someone else. By default it is the current run, less its keys. */
export function forSharing(
  conversation: Conversation,
  { terms = [], allBranches, ownKeys }: ShareOptions = {},
): Redaction {
  return redact((allBranches ? withoutDeletedBranches : onlyCurrentRun)(conversation), terms, ownKeys);
}
