import { ChevronDown, ChevronRight } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { PartialResponse } from '@/components/timeline/PartialResponse';
import { formatDuration, plural } from '@/components/ui/format';
import type { Received } from '@/lib/attach/keeper';
import { endOf } from '@/lib/attach/tool-time';
import { responseOf } from '@/lib/conversation/tree';
import type { UnderWay } from '@/lib/local-api/attach';
import { blocksOf, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, stringifyJson } from '@/lib/protocol/json';
import { useAttach } from '@/lib/store/attach';
import { useCaptures } from '@/lib/store/attach/captures';

const TAIL_CHARACTERS = 400;
const TICK_MS = 200;

/** What the program is doing now. It keeps to one line until it is opened, so that the page does not jump. */
export function Activity(): ReactNode {
  const underWay = useAttach((state) => state.underWay);
  const conversations = useCaptures((state) => state.conversations);
  const [isOpen, setOpen] = useState(false);
  const [first] = underWay;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <div role="group" aria-label="What the program is doing">
      <div className="flex h-5 items-center gap-2 whitespace-nowrap">
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex items-center gap-1 text-muted"
          onClick={() => setOpen(!isOpen)}
        >
          <Chevron aria-hidden size={14} />
          Live
        </button>
        {first ? (
          <Streaming request={first} count={underWay.length} />
        ) : (
          <BetweenRequests conversations={conversations} />
        )}
      </div>
      {isOpen && (
        // A reversed column stays scrolled to its end as that grows.
        <div tabIndex={0} className="mt-1.5 flex h-48 flex-col-reverse overflow-y-auto">
          <div className="mx-auto mb-auto w-full max-w-5xl space-y-1.5">
            {!first && (
              <p className="text-muted">
                A response shows here while it streams, and then joins its conversation.
              </p>
            )}
            {underWay
              .filter(({ response }) => response)
              .map((request) => (
                <div key={request.id} className="space-y-1.5" aria-busy>
                  <p className="truncate text-xs text-muted">{request.title}</p>
                  <PartialResponse outcome={request} />
                </div>
              ))}
          </div>
        </div>
      )}
    </div>
  );
}

function Streaming({ request, count }: { request: UnderWay; count: number }): ReactNode {
  const tail = tailOf(request);
  return (
    <>
      <span className="text-muted">
        {plural(count, 'request')} under way, <Elapsed since={request.startedAt} />
      </span>
      {/* It overflows at its start, so that the newest words stay in sight. */}
      <span className="flex min-w-0 justify-end overflow-hidden">{tail}</span>
    </>
  );
}

function tailOf({ response, fragments }: UnderWay): string {
  const parts = blocksOf(response).map((block, index) => {
    const { text, thinking, name, input } = asObject(block);
    if (partOf(block).endsWith('call'))
      return `${asString(name)}(${fragments?.[index] ?? `${stringifyJson(input)})`}`;
    return asString(text ?? thinking) || `[${typeOf(block)}]`;
  });
  return parts.join(' · ').slice(-TAIL_CHARACTERS);
}

function BetweenRequests({ conversations }: { conversations: readonly Received[] }): ReactNode {
  const endedAt = ({ tree }: Received): number => {
    const last = tree.exchanges.at(-1);
    return (last && endOf(last)) ?? 0;
  };
  const latest = conversations.reduce<Received | undefined>(
    (found, next) => (found && endedAt(found) >= endedAt(next) ? found : next),
    undefined,
  );
  const last = latest?.tree.exchanges.at(-1);
  if (!latest || !last) return <span className="text-muted">Waiting for your program…</span>;
  const calls =
    last.response?.stop_reason === 'tool_use' && !last.failure ? blocksOf(responseOf(latest.tree, last)) : [];
  const tools = new Set(
    calls.filter((block) => partOf(block) === 'client-call').map((call) => asString(asObject(call).name)),
  );
  const total = latest.toolTime;
  return (
    <span className="truncate text-muted">
      {tools.size > 0 ? (
        <>
          Waiting for the results of <span className="font-mono text-ink">{[...tools].join(', ')}</span>,{' '}
          <Elapsed since={endedAt(latest)} />
        </>
      ) : (
        `No request is under way.${total > 0 ? ` The last loop spent ${formatDuration(total)} in its tools.` : ''}`
      )}
    </span>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <span className="inline-block min-w-12 tabular-nums">{formatDuration(Math.max(0, now - since))}</span>
  );
}
