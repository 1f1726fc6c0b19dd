import { useEffect, useState, type ReactNode } from 'react';
import { Checkbox } from '@/components/ui/Field';
import { formatDollars, plural } from '@/components/ui/format';
import { Note } from '@/components/ui/Note';
import { messageOf } from '@/lib/protocol/failure';
import { modelSourceLabel, useModel } from '@/lib/store/model';
import { useLastTerms, type RunTerms } from '@/lib/store/suite/runs';
import type { Definition } from '@/lib/store/suite/sheets';
import { needsOf, type Needs } from '@/lib/suites/needs';
import { MOST_RUNS } from '@/lib/suites/schema';
import type { Suite } from '@/lib/suites/suite';
import { NumberField, Refusal, Submit } from './parts';

export interface Size {
  readonly runs: number;
  readonly maxRequests: number;
}

const MOST_REQUESTS = 1000;
const MOST_AT_ONCE = 8;

const isWithin = (value: number, most: number): boolean =>
  Number.isInteger(value) && value >= 1 && value <= most;

export const useRunSource = (): RunTerms['source'] =>
  useModel((state) => (state.choice === 'api' ? 'api' : 'simulator'));

interface RunFormProps {
  readonly kind: Definition['kind'];
  /** At the size that the form shows, or why there is none. */
  readonly suite: Suite | string;
  readonly size: Size;
  readonly onSize: (size: Size) => void;
  readonly onStart: (terms: RunTerms) => Promise<void>;
}

/** Says the most that a suite can send, spend and call, and starts it. */
export function RunForm({ kind, suite, size, onSize, onStart }: RunFormProps): ReactNode {
  const source = useRunSource();
  const isPaid = source === 'api';
  const last = useLastTerms();
  const [concurrency, setConcurrency] = useState(last.concurrency);
  const [dollarLimit, setDollarLimit] = useState(last.dollarLimits[kind]);
  const [allowsUnbounded, setAllowsUnbounded] = useState(false);
  const [allowsReal, setAllowsReal] = useState(false);
  const { needs, isFresh } = useNeeds(suite, isPaid, dollarLimit, allowsUnbounded);

  const refusal = [
    !isWithin(size.runs, MOST_RUNS) && `Ask for 1 to ${MOST_RUNS} runs.`,
    !isWithin(size.maxRequests, MOST_REQUESTS) && `A run may send 1 to ${MOST_REQUESTS} requests.`,
    !isWithin(concurrency, MOST_AT_ONCE) && `From 1 to ${MOST_AT_ONCE} runs can go at once.`,
    isPaid && !(dollarLimit > 0) && 'Set a dollar limit above zero.',
    typeof suite === 'string' ? suite : needs?.objection,
  ].find((reason) => typeof reason === 'string');
  const runs = typeof suite === 'string' ? 0 : suite.cases.length * suite.variants.length * size.runs;
  const mostRequests = (needs?.mostRequests ?? 0) * size.runs;
  const realTools = needs?.realTools ?? [];
  const start = (): Promise<void> => {
    useLastTerms.setState({ concurrency, dollarLimits: { ...last.dollarLimits, [kind]: dollarLimit } });
    return onStart({
      source,
      concurrency,
      dollarLimit,
      allowsUnbounded,
      realCalls: allowsReal ? mostRequests : 0,
    });
  };

  return (
    <>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        <NumberField
          data-autofocus
          label="Runs"
          max={MOST_RUNS}
          value={size.runs}
          onChange={(runs) => onSize({ ...size, runs })}
        />
        <NumberField
          label="Requests a run"
          max={MOST_REQUESTS}
          value={size.maxRequests}
          onChange={(maxRequests) => onSize({ ...size, maxRequests })}
        />
        <NumberField label="At once" max={MOST_AT_ONCE} value={concurrency} onChange={setConcurrency} />
        <NumberField
          label="Dollar limit"
          min={0}
          step="any"
          disabled={!isPaid}
          value={dollarLimit}
          onChange={setDollarLimit}
        />
      </div>
      {needs?.isUnbounded && (
        <Checkbox checked={allowsUnbounded} onChange={setAllowsUnbounded}>
          Send requests whose cost has no bound, one at a time
        </Checkbox>
      )}
      <Refusal>{refusal}</Refusal>
      {!refusal && needs && (
        <div role="status">
          <Note
            tone={isPaid && !needs.isUnbounded ? 'plain' : 'warn'}
            title={`At most ${plural(mostRequests, 'request')} to ${modelSourceLabel(source)}`}
          >
            <p>
              {!isPaid
                ? 'Simulator runs tell you nothing about Claude. They only try out your set-up, and cost nothing.'
                : needs.isUnbounded
                  ? `Nothing bounds what the server reads, so the last request may take the total past ${formatDollars(dollarLimit)}.`
                  : `A request is sent only while the most that it can cost fits within ${formatDollars(dollarLimit)}. Retries are not counted above, but are held to it too.`}{' '}
              A run ends at a call that nothing answers.
            </p>
          </Note>
        </div>
      )}
      {!refusal && realTools.length > 0 && (
        <Note tone="warn" title="These tools are real, and cannot rewind">
          <p className="font-mono">{realTools.join(', ')}</p>
          <Checkbox checked={allowsReal} onChange={setAllowsReal}>
            Make up to {plural(mostRequests, 'call')} to them without asking
          </Checkbox>
        </Note>
      )}
      <Submit
        disabled={refusal !== undefined || !isFresh || (realTools.length > 0 && !allowsReal)}
        onSubmit={start}
      >
        {refusal ? 'Start' : `Start ${plural(runs, 'run')}`}
      </Submit>
    </>
  );
}

/** Keeps the last answer on show while the next is worked out, so that the form does not jump. */
function useNeeds(
  suite: Suite | string,
  isPaid: boolean,
  dollarLimit: number,
  allowsUnbounded: boolean,
): { needs?: Needs; isFresh: boolean } {
  const [known, setKnown] = useState<{ needs: Needs; asked: unknown[] }>();
  useEffect(() => {
    if (typeof suite === 'string') return undefined;
    const asking = new AbortController();
    void needsOf(suite, isPaid ? { dollarLimit, allowsUnbounded } : undefined, asking.signal)
      .catch((error): Needs => ({
        mostRequests: 0,
        realTools: [],
        isUnbounded: false,
        objection: messageOf(error),
      }))
      .then(
        (needs) =>
          asking.signal.aborted || setKnown({ needs, asked: [suite, isPaid, dollarLimit, allowsUnbounded] }),
      );
    return () => asking.abort();
  }, [suite, isPaid, dollarLimit, allowsUnbounded]);
  const isFresh = [suite, isPaid, dollarLimit, allowsUnbounded].every((value, index) =>
    Object.is(value, known?.asked[index]),
  );
  return { needs: known?.needs, isFresh };
}
