'use client';

import { useEffect, useState, type ReactNode } from 'react';
import { Attach } from '@/components/attach/Attach';
import { OpenAnywhere } from '@/components/open/OpenAnywhere';
import { prepareToOpen } from '@/components/open/prepare';
import { OwnTools } from '@/components/remote/OwnTools';
import { Notices } from '@/components/ui/Notices';
import t from '@/lib/messages/en/shell';
import { useImport } from '@/lib/store/import/state';
import { useSpokenLanguage } from '@/lib/store/language';
import { tieSearchToConversation } from '@/lib/store/navigation';
import { startWorkbench } from '@/lib/store/start';
import { useWorkbench } from '@/lib/store/workbench';
import { Dialogs } from './Dialogs';
import { SaveFailure } from './SaveFailure';
import { StatusBar } from './StatusBar';
import { TopBar } from './TopBar';
import { CurrentView } from './Views';
import { useShortcuts } from '@/components/palette/use-shortcuts';

/** What is on screen loads before what may be asked for. */
const PANES_FIRST_MS = 500;

export function Workbench(): ReactNode {
  useEffect(() => startWorkbench(prepareToOpen), []);
  return <Frame />;
}

/** A lesson puts its `guide` beside the panes. */
export function Frame({ guide }: { guide?: ReactNode }): ReactNode {
  const ready = useWorkbench((state) => state.ready);
  // The frame is drawn while a named file is read, which shows its progress and shortens the task that shows it.
  const isReading = useImport((state) => state.reading !== undefined);
  const [hasRead, setHasRead] = useState(false);
  if (isReading && !hasRead) setHasRead(true);
  const language = useSpokenLanguage();
  useShortcuts();
  useEffect(tieSearchToConversation, []);
  useEffect(() => {
    if (!ready) return;
    const preload = (): void =>
      void import('./preload').then(
        ({ preloadScreens }) => preloadScreens(),
        () => {},
      );
    const timer = setTimeout(preload, PANES_FIRST_MS);
    return () => clearTimeout(timer);
  }, [ready]);
  if (!ready && !hasRead) {
    return (
      <main className="grid h-dvh place-items-center text-muted">
        <h1>{t.opening}</h1>
      </main>
    );
  }
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      <div inert={!ready} className="contents">
        <TopBar />
      </div>
      <SaveFailure />
      <Attach />
      <OwnTools />
      <OpenAnywhere />
      <div className="flex min-h-0 flex-1 max-lg:flex-col max-lg:overflow-y-auto">
        {guide}
        {ready && <CurrentView key={language} />}
      </div>
      <Notices />
      {ready && <StatusBar key={`status ${language}`} />}
      <Dialogs />
    </div>
  );
}
