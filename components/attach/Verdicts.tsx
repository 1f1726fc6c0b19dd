import clsx from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '@/components/ui/Button';
import { LongList } from '@/components/ui/LongList';
import { Sentence } from '@/components/ui/Note';
import type { Trial, Verdict } from '@/lib/attach/verdict';
import { plainMessage } from '@/lib/conversation/plain-text';
import { asList } from '@/lib/protocol/json';
import { scenarioLabel } from '@/lib/simulator/scenarios';
import { dismissTrial, useCaptures } from '@/lib/store/attach/captures';

const HEADLINES: Record<Verdict['kind'], { readonly words: string; readonly colour: string }> = {
  right: { words: 'The next request was right.', colour: 'text-ok' },
  wrong: { words: 'The next request was wrong.', colour: 'text-danger' },
  unknown: { words: 'Loopstep cannot tell.', colour: 'text-warn' },
};

/** Newest first. */
export function Verdicts(): ReactNode {
  const trials = useCaptures((state) => state.trials);
  return (
    <LongList items={trials.toReversed()} limit={4}>
      {(trial) => <TrialRow key={trial.capture.id} trial={trial} />}
    </LongList>
  );
}

function TrialRow({ trial }: { trial: Trial }): ReactNode {
  const { capture, verdict } = trial;
  return (
    <div className="flex items-center gap-2">
      <p role="status" className="flex-1">
        <span className="text-muted">
          {capture.scenario ? scenarioLabel(capture.scenario) : 'Your turn'}:{' '}
        </span>
        {verdict ? (
          <>
            <strong className={clsx('font-semibold', HEADLINES[verdict.kind].colour)}>
              {HEADLINES[verdict.kind].words}
            </strong>{' '}
            <Sentence>{verdict.reason}</Sentence>
          </>
        ) : (
          'The program has sent no next request yet.'
        )}
      </p>
      <p className="max-w-1/4 truncate text-muted">
        {plainMessage(asList(capture.request.messages)[0]).slice(0, 200)}
      </p>
      <IconButton label="Dismiss the verdict" icon={X} onClick={() => dismissTrial(trial)} />
    </div>
  );
}
