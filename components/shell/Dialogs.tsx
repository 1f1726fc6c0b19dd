import { useEffect, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy, type Lazy } from '@/components/ui/lazy';
import { Dialog } from '@/components/ui/Dialog';
import { TypeAhead } from '@/components/ui/TypeAhead';
import { tieDialogsToPlace } from '@/lib/store/place';
import { closeDialog, useUi, type DialogName } from '@/lib/store/ui';

/** Each renders a `Dialog`. */
export const DIALOGS: Readonly<Record<DialogName, Lazy>> = {
  catalogue: lazy(() => import('@/components/setup/CatalogueDialog')),
  'paste-tools': lazy(() => import('@/components/setup/PasteToolsDialog')),
  mcp: lazy(() => import('@/components/remote/ToolServersDialog')),
  'infer-schema': lazy(() => import('@/components/setup/InferSchemaDialog')),
  attach: lazy(() => import('@/components/attach/AttachDialog')),
  open: lazy(() => import('@/components/open/OpenDialog')),
  explain: lazy(() => import('@/components/problems/ExplainDialog')),
  repair: lazy(() => import('@/components/problems/RepairDialog')),
  rescue: lazy(() => import('@/components/problems/RescueDialog')),
  breakpoints: lazy(() => import('@/components/mocks/BreakpointsDialog')),
  export: lazy(() => import('@/components/export/ExportDialog')),
  share: lazy(() => import('@/components/export/ShareDialog')),
  compare: lazy(() => import('@/components/branches/CompareDialog')),
  edit: lazy(() => import('@/components/branches/EditDialog')),
  exercise: lazy(() => import('@/components/exercise/ExerciseDialog')),
  palette: lazy(() => import('@/components/palette/Palette')),
  repeat: lazy(() => import('@/components/suite/RepeatDialog')),
  'save-case': lazy(() => import('@/components/suite/SaveCaseDialog')),
  shortcuts: lazy(() => import('@/components/palette/ShortcutsDialog')),
  tools: lazy(() => import('@/components/navigate/ToolTable')),
};

const inDialog = (failure: ReactNode): ReactNode => <Dialog title="Not available">{failure}</Dialog>;

/** Work must be able to leave the page after its server has stopped, so Export is fetched once the user is there. */
function fetchExportEarly(): () => void {
  const listening = new AbortController();
  const fetchIt = (): void => {
    listening.abort();
    void DIALOGS.export.preload();
  };
  for (const type of ['pointerup', 'keyup', 'drop'])
    addEventListener(type, fetchIt, { capture: true, signal: listening.signal });
  return () => listening.abort();
}

export function Dialogs(): ReactNode {
  useEffect(tieDialogsToPlace, []);
  useEffect(fetchExportEarly, []);
  const name = useUi((state) => state.dialog);
  const Open = name && name !== 'about' && DIALOGS[name];
  return (
    Open && (
      <Boundary key={name} loading={<TypeAhead onCancel={closeDialog} />} frame={inDialog}>
        <Open />
      </Boundary>
    )
  );
}
