import { useEffect, useRef, type ReactNode } from 'react';
import { JsonView } from '@/components/ui/JsonView';
import { Empty } from '@/components/ui/Note';
import { Sought } from '@/components/ui/sought';
import { Tabs } from '@/components/ui/Tabs';
import type { ToolEntry } from '@/lib/conversation/setup';
import { labelOf } from '@/lib/protocol/tools';
import { useNavigation } from '@/lib/store/navigation';
import { useUi } from '@/lib/store/ui';
import { useSetup } from '@/lib/store/workbench';

/** The set-up as a report shows it. Findings, search hits and calls lead here as they lead to the editors. */
export default function ReadOnlySetup(): ReactNode {
  const { tools, params } = useSetup();
  const { messages, tools: listed, ...parameters } = params;
  const tab = useUi((state) => state.setupTab);
  const sought = useNavigation((state) => state.sought);
  const toolList =
    tools.length > 0 ? (
      tools.map((tool) => <Tool key={tool.key} tool={tool} />)
    ) : (
      <Empty>This conversation holds no tool definitions.</Empty>
    );
  const request = (
    <div className="p-3">
      <JsonView value={parameters} />
    </div>
  );
  return (
    <section aria-label="Set-up" className="flex h-full flex-col">
      <Sought value={sought}>
        <Tabs
          label="Set-up"
          value={tab}
          onChange={(setupTab) => useUi.setState({ setupTab })}
          tabs={[
            { id: 'tools', label: 'Tools', content: toolList },
            { id: 'request', label: 'Request', content: request },
          ]}
        />
      </Sought>
    </section>
  );
}

function Tool({ tool: { key, definition, enabled } }: { tool: ToolEntry }): ReactNode {
  const isOpen = useUi((state) => state.tool === key);
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isOpen) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  return (
    <div ref={row} className="border-b">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex w-full items-baseline justify-between gap-2 px-3 py-1.5 text-start hover:bg-hover aria-expanded:bg-selected"
        onClick={() => useUi.setState({ tool: isOpen ? undefined : key })}
      >
        <span className="truncate font-mono text-sm font-semibold">{labelOf(definition)}</span>
        {!enabled && <span className="text-xs whitespace-nowrap text-muted">not in the request</span>}
      </button>
      {isOpen && (
        <div className="p-3">
          <JsonView value={definition} />
        </div>
      )}
    </div>
  );
}
