import { CornerUpLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { storyOf } from '@/lib/conversation/story';
import { goToStartingCall } from '@/lib/store/branches';
import { useWorkbench } from '@/lib/store/workbench';

export default function SubAgentBar(): ReactNode {
  const name = useWorkbench((state) => storyOf(state.conversation).name);
  return (
    <div className="flex items-center justify-between gap-2 border-b bg-selected px-3 py-1 text-sm @lg:px-4">
      <p className="truncate">
        Sub-agent: <strong className="font-semibold">{name}</strong>
      </p>
      <Button small icon={CornerUpLeft} onClick={goToStartingCall}>
        Back to the call
      </Button>
    </div>
  );
}
