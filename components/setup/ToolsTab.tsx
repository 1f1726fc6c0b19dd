import { Braces, ClipboardPaste, FileCode, LibraryBig, PencilLine, Plug, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { MakeMocksButton } from '@/components/mocks/MakeMocksButton';
import { CopyButton } from '@/components/ui/CopyButton';
import { Menu, MenuItem } from '@/components/ui/Menu';
import { Empty } from '@/components/ui/Note';
import { isTrace } from '@/lib/conversation/conversation';
import { definitionsOf } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/setup';
import { stringifyJson } from '@/lib/protocol/json';
import { addCustomTool, currentSetup, useBranchId, useShownTool } from '@/lib/store/tools';
import { useWorkbench } from '@/lib/store/workbench';
import { openDialog } from '@/lib/store/ui';
import { ToolEditor } from './ToolEditor';
import { ToolList } from './ToolList';

export function ToolsTab(): ReactNode {
  const tool = useShownTool();
  const branchId = useBranchId();
  const isRead = useWorkbench(({ conversation }) => isTrace(conversation));
  return (
    <>
      {tool ? (
        <ToolList key={branchId} shown={tool} />
      ) : (
        <Empty>
          {isRead ? t.noDefinitions : t.noTools} {t.howToAdd}
          <MakeMocksButton />
        </Empty>
      )}
      <div className={tool ? 'flex items-center justify-between border-b px-3 pt-1.5 pb-2.5' : 'text-center'}>
        <AddToolMenu />
        {tool && (
          <CopyButton variant="quiet" text={() => stringifyJson(definitionsOf(currentSetup()), 2)}>
            {t.copyTools}
          </CopyButton>
        )}
      </div>
      {tool && <ToolEditor tool={tool} />}
    </>
  );
}

function AddToolMenu(): ReactNode {
  return (
    <Menu label={t.addTool} icon={Plus} panelClassName="w-72">
      <MenuItem icon={PencilLine} detail={t.newToolHint} onSelect={() => addCustomTool()}>
        {t.newTool}
      </MenuItem>
      <MenuItem icon={Braces} detail={t.inferHint} onSelect={() => openDialog('infer-schema')}>
        {t.infer}
      </MenuItem>
      <MenuItem icon={ClipboardPaste} detail={t.pasteHint} onSelect={() => openDialog('paste-tools')}>
        {t.paste}
      </MenuItem>
      <MenuItem icon={LibraryBig} detail={t.builtInHint} onSelect={() => openDialog('catalogue')}>
        {t.builtIn}
      </MenuItem>
      <MenuItem icon={FileCode} detail={t.ownCodeHint} onSelect={() => openDialog('mcp')}>
        {t.ownCode}
      </MenuItem>
      <MenuItem icon={Plug} detail={t.mcpHint} onSelect={() => openDialog('mcp')}>
        {t.mcp}
      </MenuItem>
    </Menu>
  );
}
