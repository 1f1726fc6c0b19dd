'use client';

import { useEffect, type ReactNode } from 'react';
import { startWorkbench } from '@/lib/store/start';
import { useWorkbench } from '@/lib/store/workbench';
import { Dialogs } from './Dialogs';
import { Notices } from './Notices';
import { Panes } from './Panes';
import { SaveFailure } from './SaveFailure';
import { StatusBar } from './StatusBar';
import { TopBar } from './TopBar';
import { useShortcuts } from './use-shortcuts';

export function Workbench(): ReactNode {
  const ready = useWorkbench((state) => state.ready);
  useEffect(startWorkbench, []);
  useShortcuts();
  if (!ready) {
    return (
      <main className="grid h-dvh place-items-center text-muted">
        <h1>Opening Loopstep…</h1>
      </main>
    );
  }
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      <TopBar />
      <SaveFailure />
      <Panes />
      <StatusBar />
      <Dialogs />
      <Notices />
    </div>
  );
}
