import { create } from 'zustand';
import type { Report } from '@/lib/contract/check';
import type { ErrorPlace } from '@/lib/contract/error-place';
import { dotted, type Path } from '@/lib/contract/path';
import type { FindingsByPlace } from '@/lib/contract/places';
import type { Finding } from '@/lib/contract/rule';
import { branchOf } from '@/lib/conversation/conversation';
import { enabledTools } from '@/lib/conversation/setup';
import { selectionAt } from '../location';
import { goToBranch, reveal } from '../navigation';
import { showPane, useUi, type Pane } from '../ui';
import { currentConversation } from '../workbench';

export interface FindingsState extends FindingsByPlace {
  /** For the current branch. Absent until the checker has loaded, and while it reads a long history. */
  readonly report?: Report;
  /** The `keyOf` the finding that is unfolded in the Problems pane. */
  readonly unfolded?: string;
}

const NONE: readonly Finding[] = [];

export const UNCHECKED: FindingsState = {
  report: undefined,
  byMessage: new Map(),
  byTool: new Map(),
  inParams: NONE,
};

export const useFindings = create<FindingsState>(() => UNCHECKED);

export const useMessageFindings = (message: number): readonly Finding[] =>
  useFindings((state) => state.byMessage.get(message) ?? NONE);

export const useToolFindings = (key: string): readonly Finding[] =>
  useFindings((state) => state.byTool.get(key) ?? NONE);

/** The same for a finding from one check to the next. */
export const keyOf = ({ rule, path }: Finding): string => `${rule} ${dotted(path)}`;

/** Selects a place in the request, and gives the pane that shows it. */
export function selectPath(path: Path): Pane {
  const [root, index] = path;
  if (root === 'messages') {
    const selection = selectionAt(dotted(path));
    // Without a block, a selection would step back to the message.
    if (selection) reveal({ ...selection, block: selection.block ?? 0 });
    return 'loop';
  }
  const tool =
    root === 'tools' ? enabledTools(branchOf(currentConversation()).setup)[Number(index ?? 0)] : undefined;
  useUi.setState(tool ? { setupTab: 'tools', tool: tool.key } : { setupTab: 'request' });
  return 'setup';
}

export const showPath = (path: Path): void => showPane(selectPath(path));

/** Unfolds a finding in the Problems pane. */
export function showInProblems(finding: Finding): void {
  useFindings.setState({ unfolded: keyOf(finding) });
  showPane('problems');
}

/** Goes to a place in any branch, and unfolds the finding there. */
export function showPlace({ branch, path, finding }: ErrorPlace): void {
  if (branch !== currentConversation().current) goToBranch(branch);
  if (finding) showInProblems(finding);
  showPath(path);
}
