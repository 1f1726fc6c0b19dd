import type { ReactNode } from 'react';
import { LongList } from '@/components/ui/LongList';
import { Said } from './FindingDetails';

export const SHOWN_AT_FIRST = 10;

export function Lines({ lines }: { lines: readonly string[] }): ReactNode {
  return (
    <LongList items={lines} limit={SHOWN_AT_FIRST}>
      {(line, index) => (
        <p key={index} className="wrap-anywhere">
          <Said text={line} />
        </p>
      )}
    </LongList>
  );
}
