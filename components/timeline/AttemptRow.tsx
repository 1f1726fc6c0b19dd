import clsx from 'clsx';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { PinnedNotes } from '@/components/notes/PinnedNotes';
import { ExplainButton } from '@/components/problems/ExplainButton';
import { Button } from '@/components/ui/Button';
import { LongText } from '@/components/ui/LongText';
import { Sentence } from '@/components/ui/Note';
import { rowAt, type ModelSourceKind } from '@/lib/conversation/tree';
import type { Failure } from '@/lib/protocol/failure';
import { step } from '@/lib/store/controls';
import { MODEL_SOURCE_LABELS, useModel } from '@/lib/store/model';
import { select, useWorkbench } from '@/lib/store/workbench';
import { CARD, LANES } from './BlockCard';
import { PartialResponse } from './PartialResponse';
import type { Row } from './rows';

const ADVICE = new Map(
  Object.entries({
    authentication_error: 'The key was refused. Check it in the model source menu.',
    billing_error: "Check the account's credit.",
    permission_error: 'This key may not use that model or feature.',
    not_found_error: 'Check the model in the Request tab.',
    request_too_large: 'A request may be 32 MB at most. Shorten the history or its attachments.',
    rate_limit_error: 'The account is over a rate or spending limit.',
    overloaded_error: 'The API is busy. This usually passes within moments.',
    connection_error: 'Check the network, and that the local server is still running.',
  }),
);

/** A replay or a recording fails for reasons that the key, the account and the network have no part in. */
function adviceFor({ type, retryAfterSeconds }: Failure, source: ModelSourceKind): string {
  if (source === 'replay' || source === 'recording') return '';
  const wait = retryAfterSeconds ? `Retry in ${retryAfterSeconds} s.` : '';
  return [ADVICE.get(type), wait, 'Nothing was added to the history.'].filter(Boolean).join(' ');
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
          <span className="text-xs text-muted">{MODEL_SOURCE_LABELS[exchange.source]}</span>
        </div>
        <p className="wrap-anywhere">
          <LongText text={failure.message}>{(shown) => <Sentence>{shown}</Sentence>}</LongText>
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
          {choice !== source && ` A retry goes to the source chosen now: ${MODEL_SOURCE_LABELS[choice]}.`}
        </p>
        <Button
          icon={RotateCw}
          onClick={(event) => {
            event.stopPropagation();
            select(undefined);
            void step();
          }}
        >
          Retry
        </Button>
      </div>
    )
  );
}
