import clsx from 'clsx';
import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { LANES } from './BlockCard';
import type { RowOf } from './rows';
import { formatDollars, plural } from '@/components/ui/format';
import { runOf } from '@/lib/conversation/run';
import { totalsOfRequests } from '@/lib/conversation/totals';
import { goToBranch } from '@/lib/store/navigation';
import { useGivenPrices } from '@/lib/store/prices';
import { useWorkbench } from '@/lib/store/workbench';

export default function SubAgentRow({ row }: { row: RowOf<'sub-agent'> }): ReactNode {
  const run = useWorkbench((state) => runOf(state.conversation));
  const branch = useWorkbench((state) => state.conversation.branches[row.branch]);
  useGivenPrices();
  if (!branch) return null;
  const { requests, dollars, estimated } = totalsOfRequests(
    run.requests.filter(({ subAgent }) => subAgent?.startedBy === branch.startedBy),
  );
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
          {requests > 0 && plural(requests, 'request')}
          {requests > 0 && dollars !== undefined && !estimated && ` · ${formatDollars(dollars)}`}
        </span>
      </button>
    </div>
  );
}
