import { CopyPlus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { lazy } from '@/components/ui/lazy';
import { IconButton } from '@/components/ui/Button';
import { Tabs, type Tab } from '@/components/ui/Tabs';
import type { ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { familyOf, isCustomTool } from '@/lib/protocol/tools';
import { deleteTool, duplicateTool, useBranchId, useToolEditor, type ToolTab } from '@/lib/store/tools';
import { DefinitionEditor } from './DefinitionEditor';

const ToolForm = lazy(() => import('./ToolForm'));
const ResultSourceEditor = lazy(async () => ({
  default: (await import('@/components/mocks/ResultSourceEditor')).ResultSourceEditor,
}));

export function ToolEditor({ tool }: { tool: ToolEntry }): ReactNode {
  const tab = useToolEditor((state) => state.tab);
  const id = `${useBranchId()} ${tool.key}`;
  const isCustom = isCustomTool(tool.definition);
  const tabs: Tab<ToolTab>[] = [
    { id: 'definition', label: t.definition, content: <DefinitionEditor id={id} tool={tool} /> },
    {
      id: 'parameters',
      label: isCustom ? t.parameters : t.options,
      content: <ToolForm key={id} tool={tool} />,
    },
    { id: 'source', label: t.resultSource, content: <ResultSourceEditor tool={tool} /> },
  ];
  return (
    <Tabs
      label={t.tool}
      tabs={tabs}
      value={tab}
      onChange={(next) => useToolEditor.setState({ tab: next })}
      actions={
        <div className="flex">
          {(isCustom || familyOf(tool.definition) === 'mcp_toolset') && (
            <IconButton label={t.duplicateTool} icon={CopyPlus} onClick={() => duplicateTool(tool)} />
          )}
          <IconButton label={t.deleteTool} once icon={Trash2} onClick={() => deleteTool(tool)} />
        </div>
      }
    />
  );
}
