import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import t from '@/lib/messages/en/shell';
import { useBreakpoints } from '@/lib/store/breakpoints';
import { openDialog } from '@/lib/store/ui';

export function BreakpointsButton(): ReactNode {
  const count = useBreakpoints().filter(({ enabled }) => enabled).length;
  return (
    <Button small variant="quiet" className="font-normal" onClick={() => openDialog('breakpoints')}>
      <span className={clsx('size-2 rounded-full', count > 0 ? 'bg-danger' : 'border border-muted')} />
      <span className="max-sm:sr-only">{t.breakpoints}</span> {count > 0 && count}
    </Button>
  );
}
