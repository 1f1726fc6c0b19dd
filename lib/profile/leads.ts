import { whyCacheMissed } from '@/lib/conversation/cache-miss';
import { rowAt } from '@/lib/conversation/tree';
import { formatCount, plural } from '@/lib/util/count';
import { groupBy } from '@/lib/util/group';
import type { Charges } from './charges';
import type { Piece } from './context';
import { missOf, overpaidFor, resentBy } from './misses';
import { amountOf, heaviestFirst, subjectOf } from './parts';
import type { Profile } from './profile';
import type { ProfiledRequest, Range, Spot } from './requests';
import { Tally } from './tally';
import type { UncalledTools } from './uncalled';

/** Something worth a look, with its price in the profile's `Unit`. */
export interface Lead {
  readonly kind: 'carried' | 'miss' | 'uncached' | 'circle' | 'uncalled';
  /** Whole sentences, with code between backticks. */
  readonly text: string;
  readonly amount: number;
  readonly isExact: boolean;
  /** As in "request 23" or "messages.12". */
  readonly where?: string;
  readonly spot?: Spot;
}

const MOST_LEADS = 5;
const MOST_RESULTS = 2;
/** Of the total. */
const SMALLEST_SHARE = 0.002;
const LARGE_RESULT_TOKENS = 2000;
const LONG_CARRIED = 4;
/** No model caches a shorter prompt. */
const SHORTEST_CACHED = 1024;
const TOOLS_NAMED = 3;

/** The few that cost most, dearest first. They may overlap, so their sum means nothing. */
export function leadsOf(
  profile: Profile,
  range: Range,
  total: number,
  charges: Charges,
  uncalled?: UncalledTools,
): Lead[] {
  const requests = profile.requests.slice(range.from, range.to);
  return [
    ...carriedResults(profile, charges),
    ...misses(profile, requests),
    ...uncachedInput(profile, requests),
    ...circles(profile, range),
    ...(uncalled ? [neverCalled(uncalled)] : []),
  ]
    .filter(({ amount }) => amount > total * SMALLEST_SHARE)
    .sort(heaviestFirst)
    .slice(0, MOST_LEADS);
}

const rounded = (tokens: number): string => formatCount(Number(tokens.toPrecision(2)));

function listed(tools: readonly string[]): string {
  const names = tools.slice(0, TOOLS_NAMED).map((tool) => `\`${tool}\``);
  if (tools.length > TOOLS_NAMED) names.push(`${tools.length - TOOLS_NAMED} more`);
  return [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');
}

function carriedResults({ layout }: Profile, charges: Charges): Lead[] {
  const tally = new Tally<Piece>();
  for (const piece of layout.pieces) {
    const isLarge = piece.source === 'results' && piece.size >= LARGE_RESULT_TOKENS;
    if (isLarge && charges.timesOf(piece) >= LONG_CARRIED) tally.add(piece, charges.amountOf(piece));
  }
  return tally.largest.slice(0, MOST_RESULTS).map(({ item, amount }) => {
    const { call, size, spot, subAgent } = item;
    const subject = subjectOf(call?.block).replaceAll('`', "'");
    const result = `One ${call ? `\`${call.tool}\` ` : ''}result${subject && ` (${subject})`}`;
    return {
      kind: 'carried',
      text: `${result} of about ${rounded(size)} tokens was sent ${plural(charges.timesOf(item), 'time')}.`,
      amount,
      isExact: false,
      where: `messages.${spot?.message}${subAgent ? ` of ${subAgent.name}` : ''}`,
      spot,
    };
  });
}

/** Misses with one cause are one lead. */
function misses({ layout, unit }: Profile, requests: readonly ProfiledRequest[]): Lead[] {
  const missed = [];
  for (const request of requests) {
    const miss = missOf(request, layout.contexts[request.index]);
    if (miss)
      missed.push({ request, miss, amount: unit === 'tokens' ? miss.resentTokens : miss.extraDollars });
  }
  const groups = groupBy(missed, ({ miss }) => `${miss.reason} ${miss.changedAt?.split('.')[0]}`);
  return [...groups.values()].map((group) => {
    const { request, miss } = group.reduce((dearest, one) => (one.amount > dearest.amount ? one : dearest));
    const tokens = group.reduce((sum, one) => sum + one.miss.resentTokens, 0);
    const missedBy = group.length > 1 ? `${plural(group.length, 'request')} missed` : 'A request missed';
    const why = whyCacheMissed(miss);
    const isAlike = group.length === 1 || miss.reason === 'unknown' || miss.reason === 'unmarked';
    const cause = !isAlike ? `At the dearest, ${why.charAt(0).toLowerCase()}${why.slice(1)}` : why;
    return {
      kind: 'miss',
      text: `${missedBy} the cache, and paid again for ${rounded(tokens)} tokens. ${cause}`,
      amount: group.reduce((sum, { amount }) => sum + amount, 0),
      isExact: group.every((one) => one.miss.resentTokens === one.miss.lostTokens),
      where: `request ${request.index + 1}`,
      spot: request.spot,
    };
  });
}

function uncachedInput({ layout, unit }: Profile, requests: readonly ProfiledRequest[]): Lead[] {
  if (unit === 'tokens' || requests.some(({ usage }) => usage && usage.cacheRead + usage.cacheWrite > 0))
    return [];
  let [tokens, amount] = [0, 0];
  for (const request of requests) {
    const context = layout.contexts[request.index];
    const resent = context && request.cost && !request.rewrite ? resentBy(request, context) : 0;
    if (resent < SHORTEST_CACHED) continue;
    tokens += resent;
    amount += overpaidFor(request, resent);
  }
  const text = `No request used the cache, so ${rounded(tokens)} tokens were sent again at the full price.`;
  return [{ kind: 'uncached', text, amount, isExact: false }];
}

function circles(profile: Profile, { from, to }: Range): Lead[] {
  return profile.circles().flatMap(({ tools, laps, hasFailures, repeats }) => {
    const within = repeats.filter(({ index }) => index >= from && index < to);
    if (within.length === 0) return [];
    const [first, last] = [rowAt(within, 0), rowAt(within, within.length - 1)];
    return {
      kind: 'circle',
      text: `${listed(tools)} went round ${laps} times with the same ${hasFailures ? 'failure' : 'results'}.`,
      amount: within.reduce((sum, request) => sum + amountOf(profile, request), 0),
      isExact: within.every(({ usage }) => usage),
      where: first === last ? `request ${first.index + 1}` : `requests ${first.index + 1}–${last.index + 1}`,
      spot: first.spot,
    };
  });
}

function neverCalled({ tools, outOf, amount }: UncalledTools): Lead {
  const were = tools.length === 1 ? 'was' : 'were';
  const text = `${tools.length} of ${plural(outOf, 'tool')} ${were} sent and never called: ${listed(tools)}.`;
  return { kind: 'uncalled', text, amount, isExact: false };
}
