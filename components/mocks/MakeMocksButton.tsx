import type { ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { storyHistoryOf } from '@/lib/conversation/story-history';
import t from '@/lib/messages/en/setup';
import { makeMocksFromTrace } from '@/lib/store/mocks';
import { useWorkbench } from '@/lib/store/workbench';

/** Shown once the story holds a client's result. */
export function MakeMocksButton(): ReactNode {
  const hasResults = useWorkbench(({ conversation }) => storyHistoryOf(conversation)).pairing.entries.some(
    ({ results }) => results.some(({ side }) => side === 'client'),
  );
  return (
    hasResults && (
      <div className="mt-3">
        <Button onClick={makeMocksFromTrace}>{t.makeMocks}</Button>
      </div>
    )
  );
}
