import clsx from 'clsx';
import { LifeBuoy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { CLAUDE_CODE_TRANSCRIPT } from '@/lib/contract/claude-code';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

/** A repair makes a branch, which is of no use to Claude Code. */
export function RescueOffer({ className }: { className?: string }): ReactNode {
  const isTranscript = useWorkbench(
    (state) => state.conversation.imported?.format === CLAUDE_CODE_TRANSCRIPT,
  );
  return (
    isTranscript && (
      <div className={clsx('flex flex-wrap items-center justify-between gap-2 text-sm', className)}>
        <p className="text-muted">Is this session stuck in Claude Code?</p>
        <Button small icon={LifeBuoy} onClick={() => openDialog('rescue')}>
          Rescue the transcript…
        </Button>
      </div>
    )
  );
}
