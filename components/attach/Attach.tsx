import { useEffect, type ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { configureAttach, useAttach } from '@/lib/store/attach';
import { useLocalServer } from '@/lib/store/local-server';

const AttachBar = lazy(() => import('./AttachBar'));

/** Nothing, until attach is switched on. */
export function Attach(): ReactNode {
  const server = useLocalServer();
  const settings = useAttach((state) => state.settings);
  useEffect(() => {
    if (server.status === 'connected') configureAttach();
  }, [server]);
  return (
    settings &&
    settings.mode !== 'off' && (
      <Boundary>
        <AttachBar settings={settings} />
      </Boundary>
    )
  );
}
