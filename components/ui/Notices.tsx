import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import t from '@/lib/messages/en/shell';
import { dismiss, useNotices } from '@/lib/store/notices';
import { useUi } from '@/lib/store/ui';
import { Button, IconButton } from './Button';
import { Sentence } from './Note';

/**
 * Notices take room of their own at the foot of the page, and so cover nothing. The page is inert behind a dialog,
 * so while one is open it shows the notices that came from it.
 */
export function Notices({ inDialog = false }: { inDialog?: boolean }): ReactNode {
  const open = useUi((state) => state.dialog);
  const notices = useNotices().filter(({ dialog }) => (open !== undefined && dialog === open) === inDialog);
  return (
    <div
      role={inDialog ? undefined : 'status'}
      aria-live="polite"
      // The second half of a double click would land on the notice that has moved into the first one's place.
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      className={clsx('max-h-[30dvh] shrink-0 overflow-y-auto', inDialog && 'rounded-b-xl')}
    >
      {notices.map(({ id, text, tone, action }) => (
        <div
          key={id}
          role={tone && 'alert'}
          className={clsx(
            'flex items-center gap-2 border-s-3 border-t py-1.5 ps-3 pe-1.5 text-sm',
            tone ? 'border-s-danger bg-danger/8' : 'border-s-accent bg-selected',
          )}
        >
          <p className="min-w-0 wrap-anywhere">
            <Sentence>{text}</Sentence>
          </p>
          {action && (
            <Button
              small
              onClick={() => {
                dismiss(id);
                action.run();
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton label={t.dismiss} icon={X} className="ms-auto" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
