import clsx from 'clsx';
import { Scissors } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { TextDiff } from '@/components/ui/TextDiff';
import type { RowOf } from './rows';
import { Button } from '@/components/ui/Button';
import { formatCount, plural } from '@/components/ui/format';
import { LongList } from '@/components/ui/LongList';
import { wasRefused } from '@/lib/conversation/attempts';
import { changesBetween, type MessageChange } from '@/lib/conversation/history-diff';
import { plainMessage } from '@/lib/conversation/plain-text';
import { runOf } from '@/lib/conversation/run';
import { messagesTo } from '@/lib/conversation/tree';
import { roleOf } from '@/lib/protocol/blocks';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { useWorkbench } from '@/lib/store/workbench';

/** What a client did to the history between two requests. It is one line, as some clients do it every time. */
export default function RewriteRow({ row: { rewrite } }: { row: RowOf<'rewrite'> }): ReactNode {
  const { exchange, from, to } = rewrite;
  const tree = useWorkbench((state) => state.conversation.tree);
  const run = useWorkbench((state) => runOf(state.conversation));
  const [unfolded, setUnfolded] = useState(false);
  const { before, after, changes } = useMemo(() => {
    const [before, after] = [messagesTo(tree, from), messagesTo(tree, to)];
    return { before, after, changes: changesBetween(before, after) };
  }, [tree, from, to]);
  const number = useMemo(() => run.requests.findIndex(({ id }) => id === exchange) + 1, [run, exchange]);
  const request = tree.exchanges[exchange ?? -1];
  const isRefused = request !== undefined && wasRefused(request);
  return (
    <div role="note" aria-label="Rewritten history" className="text-xs">
      <div className={clsx('flex items-center gap-2', isRefused ? 'text-danger' : 'text-warn')}>
        <Scissors aria-hidden size={13} className="shrink-0" />
        <p>
          <strong className="font-semibold">
            {number > 0 ? `Request ${formatCount(number)} rewrote the history` : 'The history was rewritten'}
            {isRefused && ', and was refused'}.
          </strong>{' '}
          <span className="text-muted">{summaryOf(changes)}</span>
        </p>
        <span className="flex-1 border-t border-dashed border-current opacity-50" />
        <Button small variant="quiet" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          What changed
        </Button>
      </div>
      {unfolded && (
        <LongList items={changes} limit={8}>
          {(change, index) => <Change key={index} change={change} before={before} after={after} />}
        </LongList>
      )}
    </div>
  );
}

const verbOf = ({ before, after }: MessageChange): string =>
  after === undefined ? 'removed' : before === undefined ? 'inserted' : 'changed';

function summaryOf(changes: readonly MessageChange[]): string {
  const parts = ['removed', 'changed', 'inserted'].flatMap((verb) => {
    const { length } = changes.filter((change) => verbOf(change) === verb);
    return length > 0 ? `${plural(length, 'message')} ${verb}` : [];
  });
  return parts.length > 0 ? `${parts.join(', ')}.` : 'Messages were added at its end.';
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
