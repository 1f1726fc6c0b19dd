import clsx from 'clsx';
import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { Button, IconButton } from '@/components/ui/Button';
import { Sentence } from '@/components/ui/Note';
import { dismiss, useNotices } from '@/lib/store/notices';

export function Notices(): ReactNode {
  const notices = useNotices();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Showing it anew puts it above any menu that has opened since.
    ref.current?.hidePopover();
    ref.current?.showPopover();
  }, [notices]);

  return (
    <div
      ref={ref}
      popover="manual"
      role="status"
      // The second half of a double click would land on the notice that has moved into the first one's place.
      onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}
      className="inset-auto start-3 bottom-10 m-0 w-fit max-w-[min(26rem,100vw-1.5rem)] space-y-2 overflow-visible bg-transparent text-ink max-lg:bottom-20"
    >
      {notices.map(({ id, text, tone, action }) => (
        <div
          key={id}
          role={tone && 'alert'}
          className={clsx(
            'flex items-center gap-2 rounded-lg border bg-panel py-1.5 ps-3 pe-1.5 text-sm shadow-lg',
            tone && 'border-danger',
          )}
        >
          <p className="min-w-0 flex-1 wrap-anywhere">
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
          <IconButton label="Dismiss" icon={X} onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
