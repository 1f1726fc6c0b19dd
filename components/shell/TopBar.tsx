import { Cable, Download, FolderOpen, Share2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { LessonsButton } from '@/components/lessons/LessonsButton';
import { BranchMenu } from '@/components/branches/BranchMenu';
import { lazy } from '@/components/ui/lazy';
import { Button } from '@/components/ui/Button';
import { Popover } from '@/components/ui/Popover';
import t from '@/lib/messages/en/shell';
import { openShare } from '@/lib/store/share-choices';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { LoopControls } from './LoopControls';
import { ModelMenu } from './ModelMenu';
import { ViewSwitcher } from './Views';

export const ConversationList = lazy(() => import('./ConversationList'));

/** On a narrow screen the controls and the model source take a second row, and on a phone the views a third. */
export function TopBar(): ReactNode {
  const title = useWorkbench((state) => state.conversation.title);
  return (
    <header className="grid shrink-0 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-2 gap-y-1.5 border-b px-3 py-1.5 lg:grid-cols-[minmax(0,1fr)_auto_auto_auto_auto]">
      <div className="flex min-w-0 items-center gap-0.5">
        <h1 className="text-[0.9375rem] font-bold max-sm:sr-only lg:max-xl:sr-only">Loopstep</h1>
        <span aria-hidden className="ps-2 text-muted max-sm:hidden lg:max-xl:hidden">
          /
        </span>
        <Popover
          variant="quiet"
          label={title}
          aria-label={t.conversationMenu({ title })}
          className="max-w-72 min-w-0 shrink! max-sm:-ms-2 lg:max-xl:-ms-2"
          panelClassName="w-104"
        >
          <ConversationList />
        </Popover>
        <BranchMenu />
      </div>
      <div className="grid grid-cols-[auto_minmax(0,1fr)] justify-items-end gap-x-2 gap-y-1.5 max-lg:order-last max-lg:col-span-2 sm:grid-cols-[auto_auto_minmax(0,1fr)] lg:contents">
        <ViewSwitcher className="max-sm:order-last max-sm:col-span-2 max-sm:w-full xl:me-[max(0.75rem,50vw-50rem)]" />
        <LoopControls />
        <ModelMenu />
      </div>
      <nav aria-label={t.filesAndLessons} className="flex gap-1.5">
        <Button icon={FolderOpen} title={t.openTraceHint} onClick={() => openDialog('open')}>
          <span className="max-xl:sr-only">{t.openTrace}</span>
        </Button>
        <Button
          icon={Cable}
          aria-label={t.attachHint}
          title={t.attachHint}
          onClick={() => openDialog('attach')}
        >
          <span className="max-[87rem]:sr-only">{t.attach}</span>
        </Button>
        <Button icon={Download} title={t.export} onClick={() => openDialog('export')}>
          <span className="max-[98rem]:sr-only">{t.export}</span>
        </Button>
        <Button icon={Share2} title={t.share} onClick={openShare}>
          <span className="max-[87rem]:sr-only">{t.share}</span>
        </Button>
        <LessonsButton />
      </nav>
    </header>
  );
}
