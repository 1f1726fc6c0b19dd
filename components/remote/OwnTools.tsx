import type { ReactNode } from 'react';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { useLocalServer } from '@/lib/store/local-server';

const ModuleBars = lazy(() => import('./ModuleBars'));

/** Nothing, without the local server. */
export function OwnTools(): ReactNode {
  const isConnected = useLocalServer(({ status }) => status === 'connected');
  return (
    isConnected && (
      <Boundary>
        <ModuleBars />
      </Boundary>
    )
  );
}
