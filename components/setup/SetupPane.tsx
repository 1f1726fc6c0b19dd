import type { ReactNode } from 'react';
import { lazy } from '@/components/ui/lazy';
import { Tabs, type Tab } from '@/components/ui/Tabs';
import t from '@/lib/messages/en/setup';
import { useUi } from '@/lib/store/ui';
import { ToolsTab } from './ToolsTab';

const RequestForm = lazy(() => import('./RequestForm'));
const FilesTab = lazy(() => import('@/components/files/FilesTab'));

const tabs = (): Tab<string>[] => [
  { id: 'tools', label: t.tools, content: <ToolsTab /> },
  { id: 'request', label: t.request, content: <RequestForm /> },
  { id: 'files', label: t.files, content: <FilesTab /> },
];

export default function SetupPane(): ReactNode {
  const tab = useUi((state) => state.setupTab);
  return (
    <section aria-label={t.setup} className="flex h-full flex-col">
      <Tabs label={t.setup} tabs={tabs()} value={tab} onChange={(setupTab) => useUi.setState({ setupTab })} />
    </section>
  );
}
