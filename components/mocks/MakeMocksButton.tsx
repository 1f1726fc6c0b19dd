import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { makeMocksFromTrace } from '@/lib/store/mocks';
import { useHistory } from '@/lib/store/workbench';

/** Shown once the history holds a client's result. */
export function MakeMocksButton(): ReactNode {
  const hasResults = useHistory().pairing.entries.some(({ results }) =>
    results.some(({ side }) => side === 'client'),
  );
  return (
    hasResults && (
      <div className="mt-3">
        <Button onClick={makeMocksFromTrace}>Make mocks from this trace</Button>
      </div>
    )
  );
}
