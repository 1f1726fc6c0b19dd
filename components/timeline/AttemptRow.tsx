import clsx from 'clsx';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { PinnedNotes } from '@/components/notes/PinnedNotes';
import { ExplainButton } from '@/components/problems/ExplainButton';
import { Button } from '@/components/ui/Button';
import { LongText } from '@/components/ui/LongText';
import { Sentence } from '@/components/ui/Note';
import { rowAt, type ModelSourceKind } from '@/lib/conversation/tree';
import { lookUp } from '@/lib/messages/catalogue';
import t from '@/lib/messages/en/timeline';
import type { Failure } from '@/lib/protocol/failure';
import { step } from '@/lib/store/controls';
import { failureText } from '@/lib/store/labels';
import { modelSourceLabel, useModel } from '@/lib/store/model';
import { select, useWorkbench } from '@/lib/store/workbench';
import { CARD, LANES } from './BlockCard';
import { PartialResponse } from './PartialResponse';
import type { Row } from './rows';

/** A replay or a recording fails for reasons that the key, the account and the network have no part in. */
function adviceFor({ type, retryAfterSeconds }: Failure, source: ModelSourceKind): string {
  if (source === 'replay' || source === 'recording') return '';
  const wait = retryAfterSeconds ? t.retryIn({ seconds: retryAfterSeconds }) : '';
  return [lookUp(t, `advice:${type}`), wait, t.nothingAdded].filter(Boolean).join(' ');
}

/** A request that brought no whole response. */
export function AttemptRow({
  row,
  isLast,
}: {
  row: Extract<Row, { kind: 'attempt' }>;
  isLast: boolean;
}): ReactNode {
  const exchange = useWorkbench((state) => rowAt(state.conversation.tree.exchanges, row.exchange));
  const isSelected = useWorkbench((state) => state.selection?.attempt === row.exchange);
  const { failure } = exchange;
  if (!failure) return null;
  const stopped = failure.type === 'stopped';
  return (
    <div className="space-y-1.5" onClick={() => select({ message: row.message, attempt: row.exchange })}>
      <PartialResponse outcome={exchange} />
      <div
        role={isLast ? 'alert' : undefined}
        className={clsx(
          CARD,
          LANES.claude,
          'space-y-1 text-sm',
          !stopped && 'border-danger/50',
          isSelected && 'ring-2 ring-accent/55',
        )}
      >
        <div className="flex flex-wrap items-baseline justify-between gap-x-2">
          <button type="button" className={clsx('font-mono font-semibold', !stopped && 'text-danger')}>
            {failure.status} {failure.type}
          </button>
          <span className="text-xs text-muted">{modelSourceLabel(exchange.source)}</span>
        </div>
        <p lang={stopped ? undefined : 'en'} className="wrap-anywhere">
          <LongText text={failureText(failure)}>{(shown) => <Sentence>{shown}</Sentence>}</LongText>
        </p>
        {failure.status === 400 && <ExplainButton error={failure.message} />}
        {!process.env.LOOPSTEP_REPORT && isLast && <Retry failure={failure} source={exchange.source} />}
        <PinnedNotes at={{ exchange: row.exchange }} />
      </div>
    </div>
  );
}

function Retry({ failure, source }: { failure: Failure; source: ModelSourceKind }): ReactNode {
  const canRetry = useWorkbench((state) => !state.activity && !state.conversation.inFlight);
  const choice = useModel((state) => state.choice);
  return (
    canRetry && (
      <div className="flex items-center justify-between gap-2">
        <p className="text-muted">
          {adviceFor(failure, source)}
          {choice !== source && t.retryGoesTo({ source: modelSourceLabel(choice) })}
        </p>
        <Button
          icon={RotateCw}
          onClick={(event) => {
            event.stopPropagation();
            select(undefined);
            void step();
          }}
        >
          {t.retry}
        </Button>
      </div>
    )
  );
}
