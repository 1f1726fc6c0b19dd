import { ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/Button';
import { formatCount } from '@/components/ui/format';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Profile } from '@/lib/profile/profile';
import type { ProfiledRequest, Spot } from '@/lib/profile/requests';
import { spendingOf } from '@/lib/profile/spending';
import type { Span } from '@/lib/profile/spans';
import { Figures } from './Figures';
import { useProfile, useStage } from './gradually';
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

/** The order in which a long run's parts first appear. */
const STAGES = { figures: 1, time: 2, bars: 3, spending: 4 };
/** A run with more blocks than this, counted again at each rewrite, is a long one. */
const BLOCKS_AT_ONCE = 10_000;

export const ProfileView = (props: ProfileViewProps): ReactNode => (
  <Measured key={props.conversation.id} {...props} />
);

function Measured({ conversation, empty, ...rest }: ProfileViewProps): ReactNode {
  const profile = useProfile(conversation);
  if (!profile) return <output className="m-auto text-muted">Measuring the run…</output>;
  const { id, inFlight } = conversation;
  if (profile.requests.length === 0)
    return inFlight ? <output className="m-auto text-muted">Waiting for the first response…</output> : empty;
  return <Sheet id={id} profile={profile} isRunning={inFlight !== undefined} {...rest} />;
}

type SheetProps = Pick<ProfileViewProps, 'onOpen' | 'selected'> & {
  id: string;
  profile: Profile;
  isRunning: boolean;
};

function Sheet({ id, profile, isRunning, selected, onOpen }: SheetProps): ReactNode {
  const { requests, unit } = profile;
  const stage = useStage(
    profile.layout.layers.length > BLOCKS_AT_ONCE ? STAGES.figures : STAGES.spending,
    STAGES.spending,
  );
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
  const isWholeSheet = stage === STAGES.spending;
  const spending = useMemo(() => isWholeSheet && spendingOf(profile, range), [isWholeSheet, profile, range]);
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
  const shared = { unit, isEstimate, onOpen, scope: isWhole ? 'all requests' : zoomedTo };

  return (
    <div className="mx-auto flex w-full max-w-450 flex-col gap-2.5 p-2.5 lg:flex-row lg:items-start">
      <div className="flex min-w-0 flex-1 flex-col gap-2.5">
        <Figures profile={profile} range={range} isRunning={isRunning && to === requests.length} />
        {stage >= STAGES.time && <TimeChart profile={profile} viewport={viewport} />}
        {stage >= STAGES.bars && <ContextChart profile={profile} viewport={viewport} />}
        {stage >= STAGES.bars && <CostChart profile={profile} viewport={viewport} />}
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
        {spending && <WorthALook spending={spending} {...shared} />}
        {spending && <WhereItWent spending={spending} {...shared} />}
      </div>
    </div>
  );
}
