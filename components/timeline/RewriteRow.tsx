import { useMemo, useState, type ReactNode } from 'react';
import { TextDiff } from '@/components/ui/TextDiff';
import type { RowOf } from './rows';
import { Button } from '@/components/ui/Button';
import { plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { Note } from '@/components/ui/Note';
import { changesBetween, type MessageChange } from '@/lib/conversation/history-diff';
import { plainMessage } from '@/lib/conversation/plain-text';
import { messagesTo } from '@/lib/conversation/tree';
import { roleOf } from '@/lib/protocol/blocks';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { goToNode } from '@/lib/store/branches';
import { useWorkbench } from '@/lib/store/workbench';

/** What a client did to the history between two requests. */
export default function RewriteRow({ row: { rewrite, side } }: { row: RowOf<'rewrite'> }): ReactNode {
  const tree = useWorkbench((state) => state.conversation.tree);
  const [unfolded, setUnfolded] = useState(false);
  const { before, after, changes } = useMemo(() => {
    const [before, after] = [messagesTo(tree, rewrite.before), messagesTo(tree, rewrite.after)];
    return { before, after, changes: changesBetween(before, after) };
  }, [tree, rewrite]);
  const title =
    side === 'after'
      ? 'The history was rewritten before this request'
      : 'The next request rewrote this history';
  return (
    <Note tone="warn" title={title}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <p className="me-auto">{summaryOf(changes)}</p>
        <Button small aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          What changed
        </Button>
        <Button small onClick={() => goToNode(side === 'after' ? rewrite.before : rewrite.after)}>
          {side === 'after' ? 'Open the history before' : 'Follow it'}
        </Button>
      </div>
      {unfolded && (
        <LongList items={changes} limit={8}>
          {(change, index) => <Change key={index} change={change} before={before} after={after} />}
        </LongList>
      )}
    </Note>
  );
}

const verbOf = ({ before, after }: MessageChange): string =>
  after === undefined ? 'removed' : before === undefined ? 'inserted' : 'changed';

function summaryOf(changes: readonly MessageChange[]): string {
  const parts = ['removed', 'changed', 'inserted'].flatMap((verb) => {
    const { length } = changes.filter((change) => verbOf(change) === verb);
    return length > 0 ? `${plural(length, 'message')} ${verb}` : [];
  });
  return `${parts.join(', ')}.`;
}

interface ChangeProps {
  readonly change: MessageChange;
  readonly before: readonly Json[];
  readonly after: readonly Json[];
}

function Change({ change, before, after }: ChangeProps): ReactNode {
  const [left, right] = [before[change.before ?? -1], after[change.after ?? -1]];
  // Where the words are the same, the change is in an id or a field.
  const write = plainMessage(left) === plainMessage(right) ? stringifyJson : plainMessage;
  return (
    <div className="space-y-1 pt-1.5">
      <p className="text-xs text-muted">
        <code>messages.{change.before ?? change.after}</code> ({roleOf(left ?? right)}) {verbOf(change)}
      </p>
      <TextDiff
        left={left === undefined ? undefined : write(left)}
        right={right === undefined ? undefined : write(right)}
      />
    </div>
  );
}
