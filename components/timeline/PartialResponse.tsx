import type { ReactNode } from 'react';
import { LongList } from '@/components/ui/LongList';
import type { Outcome } from '@/lib/conversation/tree';
import { blocksOf, partOf } from '@/lib/protocol/blocks';
import { useSetup } from '@/lib/store/workbench';
import { BlockCard } from './BlockCard';
import { groupBlocks } from './rows';
import { toolLabelOf } from '@/components/blocks/tool-label';

/** A response that is not in the history: it is still arriving, or it broke off. */
export function PartialResponse({
  outcome: { response, fragments, failure },
}: {
  outcome: Outcome;
}): ReactNode {
  const setup = useSetup();
  return (
    <LongList items={groupBlocks(blocksOf(response))} limit={200}>
      {({ index, blocks }) => (
        <BlockCard
          key={index}
          blocks={blocks}
          role="assistant"
          tool={partOf(blocks[0]) === 'content' ? undefined : toolLabelOf(setup, blocks[0] ?? null)}
          fragment={fragments?.[index]}
          dashed={failure !== undefined}
        />
      )}
    </LongList>
  );
}
