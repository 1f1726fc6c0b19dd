import { FolderOpen, Plus, StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { ExamplesMenu } from '@/components/open/ExamplesMenu';
import { Button } from '@/components/ui/Button';
import { branchOf } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/timeline';
import { step } from '@/lib/store/controls';
import { openBlank } from '@/lib/store/library';
import { useModel } from '@/lib/store/model';
import { openDialog } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

/** What to do in a conversation in which nothing has happened yet. */
export function Welcome(): ReactNode {
  const isNew = useWorkbench(
    ({ conversation: { tree, inFlight, imported }, scratch }) =>
      !scratch && !imported && !inFlight && tree.exchanges.length === 0,
  );
  const hasMessage = useWorkbench(({ conversation }) => branchOf(conversation).head !== null);
  const hasTools = useWorkbench(({ conversation }) => branchOf(conversation).setup.tools.length > 0);
  const choice = useModel((state) => state.choice);
  if (!isNew || choice === 'you') return null;
  return (
    <div className="mx-auto mt-12 max-w-md space-y-4 text-center">
      <h2 className="text-lg font-semibold">
        {hasMessage ? t.welcome : hasTools ? t.welcomeWrite : t.welcomeAddTool}
      </h2>
      <p className="text-muted">
        {t.welcomeSteps} {choice === 'simulator' && t.welcomeSimulator}
      </p>
      {hasMessage && (
        <Button variant="primary" icon={StepForward} onClick={() => void step()}>
          {t.sendFirst}
        </Button>
      )}
      <div className="flex flex-wrap justify-center gap-2 pt-4">
        {hasMessage && (
          <Button icon={Plus} onClick={openBlank}>
            {t.blankConversation}
          </Button>
        )}
        <ExamplesMenu />
        <Button icon={FolderOpen} onClick={() => openDialog('open')}>
          {t.openTrace}
        </Button>
      </div>
    </div>
  );
}
