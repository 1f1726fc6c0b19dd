import { ChevronLeft, ChevronRight, Info, Search } from 'lucide-react';
import { useEffect, type ComponentType, type ReactNode } from 'react';
import CompareDialog from '@/components/branches/CompareDialog';
import { BranchMenu } from '@/components/branches/BranchMenu';
import ToolTable from '@/components/navigate/ToolTable';
import { IMPORT_BAR, ImportNotes } from '@/components/open/ImportNotes';
import ShortcutsDialog from '@/components/palette/ShortcutsDialog';
import { useShortcuts } from '@/components/palette/use-shortcuts';
import ExplainDialog from '@/components/problems/ExplainDialog';
import { StatusBar } from '@/components/shell/StatusBar';
import { CurrentView, ViewSwitcher } from '@/components/shell/Views';
import { Boundary } from '@/components/ui/Boundary';
import { Button } from '@/components/ui/Button';
import { Dialog } from '@/components/ui/Dialog';
import { formatCount } from '@/components/ui/format';
import { Notices } from '@/components/ui/Notices';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import { openSearch, tieSearchToConversation } from '@/lib/store/navigation';
import { back, forward, positionInStory } from '@/lib/store/story';
import { openDialog, useUi } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';

const DIALOGS: Readonly<Record<string, ComponentType>> = {
  about: AboutDialog,
  compare: CompareDialog,
  explain: ExplainDialog,
  shortcuts: ShortcutsDialog,
  tools: ToolTable,
};

/** The workbench's own views of one conversation, with nothing that edits, sends or saves. */
export function Report(): ReactNode {
  const imported = useWorkbench((state) => state.conversation.imported);
  const dialog = useUi((state) => state.dialog);
  const OpenDialog = DIALOGS[dialog ?? ''];
  useShortcuts();
  useEffect(tieSearchToConversation, []);
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      <Heading />
      {imported && imported.notes.length > 0 && (
        <section aria-label="Import" className={IMPORT_BAR}>
          <ImportNotes imported={imported} />
        </section>
      )}
      <div className="flex min-h-0 flex-1">
        <CurrentView />
      </div>
      <Notices />
      <StatusBar />
      <Boundary key={dialog}>{OpenDialog && <OpenDialog />}</Boundary>
    </div>
  );
}

function Heading(): ReactNode {
  const title = useWorkbench((state) => state.conversation.title);
  const hasBranches = useWorkbench((state) => state.conversation.branches.length > 1);
  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-2 gap-y-1.5 border-b px-3 py-1.5">
      <div className="flex min-w-0 flex-1 items-center gap-0.5 max-md:basis-full">
        <p className="pe-2 whitespace-nowrap text-muted max-lg:hidden">Loopstep report</p>
        <h1 title={title} className="truncate text-[0.9375rem] font-bold">
          {title}
        </h1>
        {hasBranches && <BranchMenu />}
        <Button
          variant="quiet"
          icon={Search}
          className="ms-auto"
          title="Search (/)"
          onClick={() => openSearch()}
        >
          <span className="max-lg:sr-only">Search</span>
        </Button>
        <Button variant="quiet" icon={Info} title="About this file" onClick={() => openDialog('about')}>
          <span className="max-lg:sr-only">About</span>
        </Button>
      </div>
      <ViewSwitcher className="me-auto" />
      <Stepper />
    </header>
  );
}

function Stepper(): ReactNode {
  const position = useWorkbench(positionInStory);
  const length = useWorkbench((state) => storyHistoryOf(state.conversation).messages.length);
  // Not `disabled`, which would take the focus away at either end.
  const button = { className: 'aria-disabled:opacity-45' };
  return (
    <div role="group" aria-label="Step through the messages" className="flex items-center gap-1.5">
      <p role="status" className="text-xs whitespace-nowrap text-muted tabular-nums">
        <span className="max-sm:sr-only">Message </span>
        {formatCount(position)} of {formatCount(length)}
      </p>
      <Button {...button} icon={ChevronLeft} title="Back (←)" aria-disabled={position <= 1} onClick={back}>
        <span className="max-sm:sr-only">Back</span>
      </Button>
      <Button
        {...button}
        variant="primary"
        title="Step (→)"
        aria-disabled={position >= length}
        onClick={forward}
      >
        Step
        <ChevronRight aria-hidden size={15} />
      </Button>
    </div>
  );
}

function AboutDialog(): ReactNode {
  return (
    <Dialog title="About this file">
      <p>
        This is a conversation with tool calls, as a report made by Loopstep, a playground and debugger for
        Claude&apos;s tool use. All that it shows is in this one file. It fetches, sends and saves nothing.
      </p>
      <p>
        To edit the conversation, repair it or carry it on, drop this file on Loopstep&apos;s page, or give it
        to any <code className="font-mono text-sm">loopstep</code> command.
      </p>
      <details className="text-xs text-muted">
        <summary className="w-fit">Licences of the viewer</summary>
        <pre className="pt-2 whitespace-pre-wrap">
          {document.querySelector('head > template')?.textContent}
        </pre>
      </details>
    </Dialog>
  );
}
