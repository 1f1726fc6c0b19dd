import { ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { formatCount } from '@/components/ui/format';
import type { Conversation } from '@/lib/conversation/conversation';
import { runOf } from '@/lib/conversation/run';
import { profileOf, type Profile } from '@/lib/profile/profile';
import type { ProfiledRequest, Spot } from '@/lib/profile/requests';
import { spendingOf } from '@/lib/profile/spending';
import type { Span } from '@/lib/profile/spans';
import { givenPrices } from '@/lib/protocol/prices';
import { Figures } from './Figures';
import { ContextChart, CostChart, isGuessed } from './RequestCharts';
import { WhereItWent, WorthALook } from './Spending';
import { TimeChart } from './TimeChart';
import { rangeOf, type Viewport } from './viewport';

export interface ProfileViewProps {
  readonly conversation: Conversation;
  /** Shows a block. It should be the same function from one render to the next. */
  readonly onOpen: (spot: Spot) => void;
  readonly selected?: Spot;
  /** Shown where nothing has been sent. */
  readonly empty?: ReactNode;
}

/** How long a zoom must rest before the totals follow it, which keeps them out of its frames. */
const SETTLING_MS = 90;
/** In requests. */
const NARROWEST = 0.01;

/** So that a zoom survives a look at the Loop view. */
let lastZoom: { readonly id: string; readonly zoom: Span | undefined } | undefined;

export function ProfileView({ conversation, empty, ...rest }: ProfileViewProps): ReactNode {
  const [run, prices] = [runOf(conversation), givenPrices()];
  // A response that streams in changes the conversation many times a second, and the run only at its end.
  // oxlint-disable-next-line react-hooks/exhaustive-deps
  const profile = useMemo(() => profileOf(conversation), [run, prices, conversation.current]);
  if (profile.requests.length === 0) return empty;
  const { id, inFlight } = conversation;
  return <Sheet key={id} id={id} profile={profile} isRunning={inFlight !== undefined} {...rest} />;
}

type SheetProps = Pick<ProfileViewProps, 'onOpen' | 'selected'> & {
  id: string;
  profile: Profile;
  isRunning: boolean;
};

function Sheet({ id, profile, isRunning, selected, onOpen }: SheetProps): ReactNode {
  const { requests, unit } = profile;
  const [zoom, setZoom] = useState(lastZoom?.id === id ? lastZoom.zoom : undefined);
  const [settled, setSettled] = useState(zoom);
  const [pointed, setPointed] = useState<ProfiledRequest>();
  useEffect(() => {
    lastZoom = { id, zoom };
    const timer = setTimeout(() => setSettled(zoom), SETTLING_MS);
    return () => clearTimeout(timer);
  }, [id, zoom]);

  const whole = useMemo(() => ({ start: 0, end: requests.length }), [requests]);
  const fitted = (span: Span | undefined): Span => (span && span.end <= whole.end ? span : whole);
  const { from, to } = rangeOf(fitted(settled));
  const range = useMemo(() => ({ from, to }), [from, to]);
  const spending = useMemo(() => spendingOf(profile, range), [profile, range]);
  const isEstimate = useMemo(
    () =>
      requests.some(
        (request) => request.reply !== undefined && (unit === 'tokens' || request.cost) && isGuessed(request),
      ),
    [requests, unit],
  );
  const ofSelection = useMemo(
    () =>
      selected &&
      requests.findLast(({ spot }) => spot.branch === selected.branch && spot.message <= selected.message),
    [requests, selected],
  );

  const viewport: Viewport = {
    shown: fitted(zoom),
    range,
    lit: pointed ?? ofSelection,
    onZoom: (span) => (!span || span.end - span.start >= NARROWEST) && setZoom(span),
    onPoint: setPointed,
    onOpen,
  };
  const isWhole = to - from === requests.length;
  const zoomedTo =
    to - from > 1 ? `requests ${formatCount(from + 1)}–${formatCount(to)}` : `request ${formatCount(to)}`;
  const shared = { spending, unit, isEstimate, onOpen, scope: isWhole ? 'all requests' : zoomedTo };

  return (
    <div className="mx-auto flex w-full max-w-450 flex-col gap-2.5 p-2.5 lg:flex-row lg:items-start">
      <div className="flex min-w-0 flex-1 flex-col gap-2.5">
        <Figures profile={profile} range={range} isRunning={isRunning && to === requests.length} />
        <TimeChart profile={profile} viewport={viewport} />
        <ContextChart profile={profile} viewport={viewport} />
        <CostChart profile={profile} viewport={viewport} />
        {viewport.shown !== whole && (
          <div className="sticky bottom-2.5 z-10 mx-auto flex items-center gap-3 rounded-lg border bg-panel py-1 ps-3 pe-1 text-sm shadow-lg">
            <output>
              The totals are of {zoomedTo} of {formatCount(requests.length)}.
            </output>
            <Button small variant="primary" icon={ZoomOut} onClick={() => setZoom(undefined)}>
              Whole run
            </Button>
          </div>
        )}
      </div>
      <div className="flex flex-col gap-2.5 lg:w-88 xl:w-100">
        <WorthALook {...shared} />
        <WhereItWent {...shared} />
      </div>
    </div>
  );
}
