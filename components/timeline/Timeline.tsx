import type { ReactNode } from 'react';
import { useWorkbench } from '@/lib/store/workbench';
import { LoopStrip, PastBar } from './LoopStrip';
import { MessageList } from './MessageList';

export function Timeline(): ReactNode {
  const place = useWorkbench(({ conversation }) => `${conversation.id} ${conversation.current}`);
  return (
    <section aria-label="Timeline" className="@container relative flex h-full flex-col bg-canvas">
      <div className="flex items-center gap-2 border-b bg-panel px-3 @lg:px-4">
        <LoopStrip />
      </div>
      <div
        aria-hidden
        className="mx-auto grid w-full max-w-5xl grid-cols-3 px-3 py-1.5 text-[0.6875rem] font-medium tracking-wide whitespace-nowrap text-muted uppercase @lg:px-4"
      >
        <span>Your app</span>
        <span className="text-center">Model</span>
        <span className="justify-self-end">Anthropic's servers</span>
      </div>
      <MessageList key={place} />
      <PastBar />
    </section>
  );
}
