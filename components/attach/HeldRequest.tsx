import { useMemo, useState, type ReactNode } from 'react';
import { TurnEditor } from '@/components/timeline/TurnForm';
import { Button } from '@/components/ui/Button';
import { plural } from '@/components/ui/format';
import { JsonView } from '@/components/ui/JsonView';
import { Menu, MenuHeading, MenuItem } from '@/components/ui/Menu';
import { Sentence } from '@/components/ui/Note';
import { dotted } from '@/lib/contract/path';
import type { Scenario } from '@/lib/conversation/simulation';
import type { Arrival, Release } from '@/lib/local-api/attach';
import { describeScenario, scenarioLabel } from '@/lib/simulator/scenarios';
import { blocksOf, textOf, typeOf } from '@/lib/protocol/blocks';
import { asList, type Json } from '@/lib/protocol/json';
import { release } from '@/lib/store/attach';
import { errorsIn } from '@/lib/attach/verdict';
import { notifyError } from '@/lib/store/notices';
import { authoredTurn } from '@/lib/model/authored';
import { BLANK_TURN } from '@/lib/store/written-turn';

/** What programs handle badly. */
const INJECTED: readonly Scenario[] = [
  'parallel_calls',
  'pause_turn',
  'mixed_turn',
  'max_tokens',
  'rate_limit',
  'overloaded',
  'stream_error',
];

const gistOf = (message: Json | undefined): string =>
  blocksOf(message)
    .map((block) => textOf([block]).slice(0, 200) || typeOf(block))
    .join(', ');

export function HeldRequest({ arrival }: { arrival: Arrival }): ReactNode {
  // Each piece of news brings the same request again, as a new object.
  const [first] = useState(arrival);
  const { request } = first;
  const [error] = useMemo(() => errorsIn(first), [first]);
  const [shown, setShown] = useState<'request' | 'reply'>();
  const [turn, setTurn] = useState(BLANK_TURN);
  const messages = asList(request.messages);
  const answer = (how: () => Release): void =>
    void Promise.resolve()
      .then(() => release(arrival, how()))
      .catch(notifyError);
  const toggle = (part: typeof shown, label: string): ReactNode => (
    <Button small aria-expanded={shown === part} onClick={() => setShown(shown === part ? undefined : part)}>
      {label}
    </Button>
  );

  return (
    <div role="group" aria-label={`Held request ${arrival.id}`} className="space-y-1.5 bg-warn/8">
      <div className="flex flex-wrap items-center gap-1.5">
        <p className="min-w-60 flex-1 truncate">
          <strong className="font-semibold text-warn">Held</strong> · {plural(messages.length, 'message')} ·{' '}
          <bdi>{gistOf(messages.at(-1))}</bdi>
        </p>
        <div className="flex flex-wrap gap-1.5">
          {toggle('request', 'Request')}
          {toggle('reply', 'Write turn')}
          <Menu small label="Inject" align="end" panelClassName="w-80">
            <MenuHeading>Your program will really run any calls in these.</MenuHeading>
            {INJECTED.map((scenario) => (
              <MenuItem
                key={scenario}
                detail={describeScenario(scenario)}
                onSelect={() => answer(() => ({ scenario }))}
              >
                {scenarioLabel(scenario)}
              </MenuItem>
            ))}
          </Menu>
          <Button small variant="primary" onClick={() => answer(() => ({}))}>
            Let it go
          </Button>
        </div>
      </div>
      {error && (
        <p className="text-danger">
          <Sentence>{`\`${dotted(error.path)}\`: ${error.message}`}</Sentence>
        </p>
      )}
      {shown && (
        <div className="max-w-3xl rounded-lg border bg-panel p-2.5">
          {shown === 'request' ? (
            <JsonView value={request} />
          ) : (
            <TurnEditor
              turn={turn}
              definitions={asList(request.tools)}
              onChange={(change) => setTurn({ ...turn, ...change })}
              onSend={() => answer(() => authoredTurn(turn))}
            />
          )}
        </div>
      )}
    </div>
  );
}
