import { useMemo, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Empty } from '@/components/ui/Note';
import type { Spot } from '@/lib/profile/requests';
import { openExample } from '@/lib/store/library';
import { goToBranch } from '@/lib/store/navigation';
import { notifyError } from '@/lib/store/notices';
import { useGivenPrices } from '@/lib/store/prices';
import { openDialog, showView } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { ProfileView } from './ProfileView';

const open = ({ branch, ...selection }: Spot): void => goToBranch(branch, selection);

/** The profile of the open conversation. */
export default function Profile(): ReactNode {
  useGivenPrices();
  const conversation = useWorkbench((state) => state.conversation);
  const selection = useWorkbench((state) => state.selection);
  const branch = conversation.current;
  const selected = useMemo(() => selection && { branch, ...selection }, [branch, selection]);
  const empty = process.env.LOOPSTEP_REPORT ? (
    <Empty>This conversation holds no request to profile.</Empty>
  ) : (
    <NothingSent />
  );
  return <ProfileView conversation={conversation} selected={selected} onOpen={open} empty={empty} />;
}

function NothingSent(): ReactNode {
  return (
    <div className="m-auto max-w-md space-y-3 p-6 text-center">
      <h2 className="text-lg font-semibold">Nothing has been sent yet</h2>
      <p className="text-muted">
        The profile shows where a run&apos;s time, context and money went. It begins with the first request,
        and grows as the loop runs.
      </p>
      <div className="flex flex-wrap justify-center gap-2">
        <Button variant="primary" onClick={() => void openExample('long-run').catch(notifyError)}>
          Profile an example
        </Button>
        <Button onClick={() => openDialog('open')}>Profile a trace</Button>
        <Button onClick={() => showView('loop')}>Back to the loop</Button>
      </div>
    </div>
  );
}
