import clsx from 'clsx';
import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { LANES } from './BlockCard';
import type { RowOf } from './rows';
import { plural } from '@/components/ui/format';
import { pathTo } from '@/lib/conversation/tree';
import { goToBranch } from '@/lib/store/navigation';
import { useWorkbench } from '@/lib/store/workbench';

export default function SubAgentRow({ row }: { row: RowOf<'sub-agent'> }): ReactNode {
  const tree = useWorkbench((state) => state.conversation.tree);
  const branch = useWorkbench((state) => state.conversation.branches[row.branch]);
  if (!branch) return null;
  return (
    <div className={clsx(LANES.claude, 'ps-3')}>
      <button
        type="button"
        className="flex min-h-6 max-w-full items-center gap-1.5 text-sm"
        onClick={() => goToBranch(row.branch, { message: 0, block: 0 })}
      >
        <CornerDownRight aria-hidden size={14} className="shrink-0 text-muted" />
        <span className="link truncate">Open the sub-agent: {branch.name}</span>
        <span className="text-xs whitespace-nowrap text-muted">
          {plural(pathTo(tree, branch.head).length, 'message')}
        </span>
      </button>
    </div>
  );
}
