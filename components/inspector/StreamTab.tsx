import { useMemo, type ReactNode } from 'react';
import { Disclosure } from '@/components/blocks/parts';
import { CopyButton } from '@/components/ui/CopyButton';
import { JsonView } from '@/components/ui/JsonView';
import { LongList } from '@/components/ui/LongList';
import { Empty } from '@/components/ui/Note';
import t from '@/lib/messages/en/inspector';
import { typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, stringifyJson, type JsonObject } from '@/lib/protocol/json';
import { parseSse } from '@/lib/protocol/stream';
import { nearestExchange } from '@/lib/store/exchanges';
import { useWorkbench } from '@/lib/store/workbench';

export function StreamTab(): ReactNode {
  const sse = useWorkbench(
    (state) => ((!state.selection && state.conversation.inFlight) || nearestExchange(state))?.sse,
  );
  const events = useMemo(() => parseSse(sse ?? ''), [sse]);
  if (!sse) return <Empty>{t.noStream}</Empty>;
  return (
    <div className="space-y-0.5 p-3">
      <div className="flex items-center justify-between pb-1 text-sm text-muted">
        {t.events({ count: events.length })}
        <CopyButton text={() => sse}>{t.copyRaw}</CopyButton>
      </div>
      <LongList items={events} limit={150}>
        {(event, index) => (
          <Disclosure
            key={index}
            summary={
              <span className="font-mono text-xs">
                {typeOf(event)} <span className="text-muted">{gistOf(event)}</span>
              </span>
            }
          >
            <JsonView value={event} />
          </Disclosure>
        )}
      </LongList>
    </div>
  );
}

function gistOf({ content_block, delta, error }: JsonObject): string {
  const { text, thinking, partial_json, stop_reason } = asObject(delta);
  const piece = text ?? thinking ?? partial_json;
  if (piece !== undefined) return stringifyJson(asString(piece).slice(0, 60));
  return typeOf(content_block) || asString(stop_reason) || typeOf(delta) || typeOf(error);
}
