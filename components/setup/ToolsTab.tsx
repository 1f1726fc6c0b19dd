import { Braces, ClipboardPaste, FileCode, LibraryBig, PencilLine, Plug, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { MakeMocksButton } from '@/components/mocks/MakeMocksButton';
import { CopyButton } from '@/components/ui/CopyButton';
import { Menu, MenuItem } from '@/components/ui/Menu';
import { Empty } from '@/components/ui/Note';
import { isTrace } from '@/lib/conversation/conversation';
import { definitionsOf } from '@/lib/conversation/setup';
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
          {isRead ? 'This trace holds no tool definitions.' : 'No tools yet.'} Write one, paste yours, or pick
          a built-in tool.
          <MakeMocksButton />
        </Empty>
      )}
      <div className={tool ? 'flex items-center justify-between border-b px-3 pt-1.5 pb-2.5' : 'text-center'}>
        <AddToolMenu />
        {tool && (
          <CopyButton variant="quiet" text={() => stringifyJson(definitionsOf(currentSetup()), 2)}>
            Copy tools
          </CopyButton>
        )}
      </div>
      {tool && <ToolEditor tool={tool} />}
    </>
  );
}

function AddToolMenu(): ReactNode {
  return (
    <Menu label="Add tool" icon={Plus} panelClassName="w-72">
      <MenuItem icon={PencilLine} detail="Write its name and parameters" onSelect={() => addCustomTool()}>
        New tool
      </MenuItem>
      <MenuItem
        icon={Braces}
        detail="Infer the schema from some JSON"
        onSelect={() => openDialog('infer-schema')}
      >
        From an example input…
      </MenuItem>
      <MenuItem
        icon={ClipboardPaste}
        detail="Anthropic, OpenAI or MCP"
        onSelect={() => openDialog('paste-tools')}
      >
        Paste tools…
      </MenuItem>
      <MenuItem
        icon={LibraryBig}
        detail="Web search, bash, memory and more"
        onSelect={() => openDialog('catalogue')}
      >
        Built-in tools…
      </MenuItem>
      <MenuItem icon={FileCode} detail="A TypeScript or JavaScript module" onSelect={() => openDialog('mcp')}>
        From your own code…
      </MenuItem>
      <MenuItem
        icon={Plug}
        detail="Calls go to the server, once you approve"
        onSelect={() => openDialog('mcp')}
      >
        From an MCP server…
      </MenuItem>
    </Menu>
  );
}
