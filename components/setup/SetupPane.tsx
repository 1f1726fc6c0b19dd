import type { ReactNode } from 'react';
import { lazy } from '@/components/ui/lazy';
import { Tabs, type Tab } from '@/components/ui/Tabs';
import { useUi } from '@/lib/store/ui';
import { ToolsTab } from './ToolsTab';

const RequestForm = lazy(() => import('./RequestForm'));
const FilesTab = lazy(() => import('@/components/files/FilesTab'));

const TABS: readonly Tab<string>[] = [
  { id: 'tools', label: 'Tools', content: <ToolsTab /> },
  { id: 'request', label: 'Request', content: <RequestForm /> },
  { id: 'files', label: 'Files', content: <FilesTab /> },
];

export default function SetupPane(): ReactNode {
  const tab = useUi((state) => state.setupTab);
  return (
    <section aria-label="Set-up" className="flex h-full flex-col">
      <Tabs label="Set-up" tabs={TABS} value={tab} onChange={(setupTab) => useUi.setState({ setupTab })} />
    </section>
  );
}
