import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { duplicateConversation } from '@/lib/store/library';
import { notifyError } from '@/lib/store/notices';
import { library, useLibrary } from '@/lib/store/saving';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

/** Says so wherever work is not going into the list of conversations. */
export function SaveFailure(): ReactNode {
  const id = useWorkbench((state) => state.conversation.id);
  const status = useLibrary(() => library.statusOf(id));
  const failure = useLibrary(() => library.failure);
  return (
    <>
      {failure && (
        <Banner
          title="Your work is not being saved."
          text={`${failure} It is safe while this tab stays open: export it, or make room and try again.`}
          actions={{ 'Export it': async () => openDialog('export'), 'Try again': () => library.flush() }}
        />
      )}
      {status === 'binned' && (
        <Banner
          title="This conversation is in the bin."
          text="It will be deleted for good, with any changes, unless you restore it."
          actions={{ Restore: () => library.restore(id) }}
        />
      )}
      {status === 'erased' && (
        <Banner
          title="This conversation has been deleted for good."
          text="Only this tab still has it, and changes are not saved."
          actions={{ 'Keep a copy': () => duplicateConversation(id) }}
        />
      )}
    </>
  );
}

interface BannerProps {
  readonly title: string;
  readonly text: string;
  readonly actions: Readonly<Record<string, () => Promise<unknown>>>;
}

function Banner({ title, text, actions }: BannerProps): ReactNode {
  return (
    <div role="alert" className="flex flex-wrap items-center gap-2 border-b bg-danger/8 px-3 py-1.5 text-sm">
      <p className="min-w-60 flex-1">
        <strong className="font-semibold text-danger">{title}</strong> {text}
      </p>
      {Object.entries(actions).map(([label, run]) => (
        <Button key={label} small onClick={() => void run().catch(notifyError)}>
          {label}
        </Button>
      ))}
    </div>
  );
}
