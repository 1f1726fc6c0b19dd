import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { Note } from '@/components/ui/Note';
import type { Conversation } from '@/lib/conversation/conversation';
import { stop } from '@/lib/store/activity';
import { MODEL_SOURCE_LABELS } from '@/lib/store/model';
import { useWorkbench } from '@/lib/store/workbench';
import { LANES } from './BlockCard';
import { PartialResponse } from './PartialResponse';

const NOTABLE_SILENCE_SECONDS = 15;

/** The request under way: what has arrived, and for how long nothing has. */
export function Responding({ inFlight }: { inFlight: NonNullable<Conversation['inFlight']> }): ReactNode {
  const isOurs = useWorkbench((state) => state.activity !== undefined);
  const seconds = useSecondsSince(inFlight);
  const isSilent = isOurs && seconds >= NOTABLE_SILENCE_SECONDS;
  const source = MODEL_SOURCE_LABELS[inFlight.source];
  return (
    <div className="space-y-1.5" aria-busy>
      <p className="animate-pulse pt-2 text-sm text-muted motion-reduce:animate-none">
        {isSilent ? `Waiting for ${source}` : `${source} is responding`}
        {isOurs ? '…' : ' in another tab. Step here sends the request again, in a copy.'}
      </p>
      <PartialResponse outcome={inFlight} />
      {isSilent && (
        <Note tone="warn" title={`Nothing has arrived for ${seconds} s`} className={LANES.claude}>
          <p>
            {inFlight.setup.params.stream === false
              ? 'This request is not streamed, so nothing comes until the whole response is ready.'
              : 'The model may be thinking or running a server tool, or the stream may have stalled.'}{' '}
            If you stop, Step sends the request again.
          </p>
          <Button onClick={stop}>Stop waiting</Button>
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
