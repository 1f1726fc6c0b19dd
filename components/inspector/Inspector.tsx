import type { ReactNode } from 'react';
import { Tabs } from '@/components/ui/Tabs';
import { historyOf } from '@/lib/conversation/history';
import t from '@/lib/messages/en/inspector';
import { selectedExchange } from '@/lib/store/exchanges';
import { useUi, type InspectorTab } from '@/lib/store/ui';
import { useWorkbench, type WorkbenchState } from '@/lib/store/workbench';
import { BlockTab } from './BlockTab';
import { RequestTab } from './RequestTab';
import { ResponseTab } from './ResponseTab';
import { StreamTab } from './StreamTab';
import WhyStopped from '@/components/timeline/WhyStopped';

/** Stepping through a trace shows each request and then its response, as they crossed the wire. */
function tabForSelection(state: WorkbenchState): InspectorTab {
  const { conversation, selection } = state;
  if (selection?.block !== undefined) return 'block';
  const isResponse = historyOf(conversation).pairing.entries[selection?.message ?? -1]?.role === 'assistant';
  return isResponse && selectedExchange(state)?.response ? 'response' : 'request';
}

export default function Inspector(): ReactNode {
  const chosen = useUi((state) => state.inspectorTab);
  const showsNext = useWorkbench((state) => !state.selection);
  const fitting = useWorkbench(tabForSelection);
  return (
    <section aria-label={t.inspector} className="flex h-full flex-col">
      <Tabs
        label={t.inspector}
        value={chosen ?? fitting}
        onChange={(inspectorTab) => useUi.setState({ inspectorTab })}
        tabs={[
          { id: 'block', label: t.block, content: <BlockTab /> },
          { id: 'request', label: showsNext ? t.nextRequest : t.request, content: <RequestTab /> },
          { id: 'response', label: t.response, content: <ResponseTab /> },
          { id: 'stream', label: t.stream, content: <StreamTab /> },
        ]}
      />
      <WhyStopped className="m-3 shrink-0" />
    </section>
  );
}
