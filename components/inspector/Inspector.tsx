import type { ReactNode } from 'react';
import { Tabs } from '@/components/ui/Tabs';
import { useUi } from '@/lib/store/ui';
import { useWorkbench } from '@/lib/store/workbench';
import { BlockTab } from './BlockTab';
import { RequestTab } from './RequestTab';
import { ResponseTab } from './ResponseTab';
import { StreamTab } from './StreamTab';
import { WhyStopped } from './WhyStopped';

export default function Inspector(): ReactNode {
  const chosen = useUi((state) => state.inspectorTab);
  const showsNext = useWorkbench((state) => !state.selection);
  const hasBlock = useWorkbench((state) => state.selection?.block !== undefined);
  return (
    <section aria-label="Inspector" className="flex h-full flex-col">
      <Tabs
        label="Inspector"
        value={chosen ?? (hasBlock ? 'block' : 'request')}
        onChange={(inspectorTab) => useUi.setState({ inspectorTab })}
        tabs={[
          { id: 'block', label: 'Block', content: <BlockTab /> },
          { id: 'request', label: showsNext ? 'Next request' : 'Request', content: <RequestTab /> },
          { id: 'response', label: 'Response', content: <ResponseTab /> },
          { id: 'stream', label: 'Stream', content: <StreamTab /> },
        ]}
      />
      <WhyStopped className="m-3 shrink-0" />
    </section>
  );
}
