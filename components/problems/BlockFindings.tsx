import { use, type ReactNode } from 'react';
import { OtherChapter } from '@/components/ui/other-chapter';
import { Boundary } from '@/components/ui/Boundary';
import { lazy } from '@/components/ui/lazy';
import { useMessageFindings } from '@/lib/store/findings';

const InlineFindings = lazy(() => import('./InlineFindings'));

interface BlockFindingsProps {
  readonly message: number;
  /** The first of `count` blocks. Without it, these are the findings on the message as a whole. */
  readonly block?: number;
  readonly count?: number;
}

export function BlockFindings({ message, block, count = 1 }: BlockFindingsProps): ReactNode {
  const findings = useMessageFindings(message).filter(({ path: [, , , index] }) =>
    typeof index === 'number'
      ? block !== undefined && index >= block && index < block + count
      : block === undefined,
  );
  const isChecked = use(OtherChapter) === undefined;
  return (
    isChecked &&
    findings.length > 0 && (
      <Boundary>
        <InlineFindings findings={findings} />
      </Boundary>
    )
  );
}
