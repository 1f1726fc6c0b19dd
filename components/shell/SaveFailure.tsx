import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { saveAll, useSaving } from '@/lib/store/saving';
import { openDialog } from '@/lib/store/ui';

export function SaveFailure(): ReactNode {
  const error = useSaving((state) => state.error);
  if (!error) return null;
  return (
    <div role="alert" className="flex flex-wrap items-center gap-2 border-b bg-danger/8 px-3 py-1.5 text-sm">
      <p className="min-w-60 flex-1">
        <strong className="font-semibold text-danger">Your work is not being saved.</strong> {error} It is
        safe while this tab stays open: export it, or make room and try again.
      </p>
      <Button small onClick={() => openDialog('export')}>
        Export it
      </Button>
      <Button small onClick={() => void saveAll()}>
        Try again
      </Button>
    </div>
  );
}
