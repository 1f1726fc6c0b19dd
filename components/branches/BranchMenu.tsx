import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { lazy } from '@/components/ui/lazy';
import { Popover } from '@/components/ui/Popover';
import { storyOf } from '@/lib/conversation/story';
import t from '@/lib/messages/en/shell';
import { branchLabel } from '@/lib/store/labels';
import { useWorkbench } from '@/lib/store/workbench';

export const BranchPicker = lazy(() => import('./BranchPicker'));

export function BranchMenu(): ReactNode {
  const name = useWorkbench((state) => storyOf(state.conversation).name);
  const label = branchLabel(name);
  return (
    <Popover
      id="branches"
      variant="quiet"
      icon={GitBranch}
      label={<span className="max-sm:hidden">{label}</span>}
      aria-label={t.branchMenu({ name: label })}
      className="max-w-48 text-muted max-sm:gap-0 max-sm:px-1 sm:min-w-24 sm:shrink!"
      panelClassName="w-104"
    >
      <BranchPicker />
    </Popover>
  );
}
