import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Note } from '@/components/ui/Note';
import type { Conversation } from '@/lib/conversation/conversation';
import t from '@/lib/messages/en/timeline';
import { stop } from '@/lib/store/activity';
import { modelSourceLabel } from '@/lib/store/model';
import { useWorkbench } from '@/lib/store/workbench';
import { LANES } from './BlockCard';
import { PartialResponse } from './PartialResponse';

const NOTABLE_SILENCE_SECONDS = 15;

/** The request under way: what has arrived, and for how long nothing has. */
export function Responding({ inFlight }: { inFlight: NonNullable<Conversation['inFlight']> }): ReactNode {
  const isOurs = useWorkbench((state) => state.activity !== undefined);
  const seconds = useSecondsSince(inFlight);
  const isSilent = isOurs && seconds >= NOTABLE_SILENCE_SECONDS;
  const source = modelSourceLabel(inFlight.source);
  return (
    <div className="space-y-1.5" aria-busy>
      <p className="animate-pulse pt-2 text-sm text-muted motion-reduce:animate-none">
        {isSilent ? t.waitingFor({ source }) : t.responding({ source })}
        {isOurs ? '…' : t.inAnotherTab}
      </p>
      <PartialResponse outcome={inFlight} />
      {isSilent && (
        <Note tone="warn" title={t.silentFor({ seconds })} className={LANES.claude}>
          <p>
            {inFlight.setup.params.stream === false ? t.notStreamed : t.maybeStalled} {t.ifYouStop}
          </p>
          <Button onClick={stop}>{t.stopWaiting}</Button>
        </Note>
      )}
    </div>
  );
}

/** Each chunk, even a ping, makes a new `latest`. */
function useSecondsSince(latest: object): number {
  const [measured, setMeasured] = useState({ latest, seconds: 0 });
  useEffect(() => {
    const since = Date.now();
    const timer = setInterval(
      () => setMeasured({ latest, seconds: Math.round((Date.now() - since) / 1000) }),
      1000,
    );
    return () => clearInterval(timer);
  }, [latest]);
  return measured.latest === latest ? measured.seconds : 0;
}
