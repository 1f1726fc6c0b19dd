import { lazy, useEffect, type ComponentType, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { TypeAhead } from '@/components/ui/TypeAhead';
import { tieDialogsToPlace } from '@/lib/store/place';
import { closeDialog, useUi } from '@/lib/store/ui';

/** By the name given to `openDialog`. Each is `lazy`, and renders a `Dialog`. */
const DIALOGS: Readonly<Record<string, ComponentType>> = {
  catalogue: lazy(() => import('@/components/setup/CatalogueDialog')),
  'paste-tools': lazy(() => import('@/components/setup/PasteToolsDialog')),
  mcp: lazy(() => import('@/components/remote/McpDialog')),
  'infer-schema': lazy(() => import('@/components/setup/InferSchemaDialog')),
  attach: lazy(() => import('@/components/attach/AttachDialog')),
  open: lazy(() => import('@/components/open/OpenDialog')),
  explain: lazy(() => import('@/components/problems/ExplainDialog')),
  repair: lazy(() => import('@/components/problems/RepairDialog')),
  rescue: lazy(() => import('@/components/problems/RescueDialog')),
  found: lazy(() => import('@/components/open/FoundDialog')),
  breakpoints: lazy(() => import('@/components/mocks/BreakpointsDialog')),
  export: lazy(() => import('@/components/export/ExportDialog')),
  compare: lazy(() => import('@/components/branches/CompareDialog')),
  edit: lazy(() => import('@/components/branches/EditDialog')),
  palette: lazy(() => import('@/components/palette/Palette')),
  repeat: lazy(() => import('@/components/repeat/RepeatDialog')),
  shortcuts: lazy(() => import('@/components/palette/ShortcutsDialog')),
  tools: lazy(() => import('@/components/navigate/ToolTable')),
};

export function Dialogs(): ReactNode {
  useEffect(tieDialogsToPlace, []);
  const name = useUi((state) => state.dialog);
  const Open = name && DIALOGS[name];
  return (
    Open && (
      <Boundary key={name} loading={<TypeAhead onCancel={closeDialog} />}>
        <Open />
      </Boundary>
    )
  );
}
