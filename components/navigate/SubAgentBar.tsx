import { CornerUpLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { goToStartingCall } from '@/lib/store/branches';
import { useBranch } from '@/lib/store/workbench';

export default function SubAgentBar(): ReactNode {
  return (
    <div className="flex items-center justify-between gap-2 border-b bg-selected px-3 py-1 text-sm @lg:px-4">
      <p className="truncate">
        Sub-agent: <strong className="font-semibold">{useBranch().name}</strong>
      </p>
      <Button small icon={CornerUpLeft} onClick={goToStartingCall}>
        Back to the call
      </Button>
    </div>
  );
}
