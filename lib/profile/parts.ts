import { asObject, asString } from '@/lib/protocol/json';
import type { Charges, Unit } from './charges';
import type { Piece, Source } from './context';
import { Tally } from './tally';
import type { Profile } from './profile';
import { inputCostOf, type ProfiledRequest, type Range, type Spot } from './requests';

/** A share of what a run used, in the profile's `Unit`. */
export interface Share {
  readonly name: string;
  readonly amount: number;
  readonly spot?: Spot;
}

export interface Part extends Share {
  readonly kind: Source | 'output' | 'sub-agents';
  /** The tool with which its name begins. */
  readonly tool?: string;
  /** It is a recorded sum, where the others are shared out by estimate. */
  readonly isExact: boolean;
  /** How many blocks, responses or sub-agents it can be unfolded into. */
  readonly count: number;
  /** The heaviest of those, and the sum of the others. To name them takes longer than all the sums. */
  readonly largest: (most: number) => { readonly shares: readonly Share[]; readonly rest: number };
}

interface Sum {
  total: number;
  /** Those that have a place in the history. */
  readonly pieces: Piece[];
}

const NAMES: Record<Part['kind'], string> = {
  unrecorded: 'Not in the trace',
  system: 'System prompt',
  tools: 'Tool definitions',
  results: 'Results without a call',
  calls: 'Calls',
  prompts: 'Prompts',
  text: 'Earlier text and thinking',
  server: 'Server tools',
  output: 'Output',
  'sub-agents': 'Sub-agents',
};

const SUBJECT_LENGTH = 48;

/** All that a request used. */
export function amountOf({ layout, unit }: Profile, request: ProfiledRequest): number {
  const { cost, index } = request;
  const input =
    unit === 'tokens' ? layout.contexts[index]?.tokens : cost && inputCostOf(cost) + cost.serverTools;
  return (input ?? 0) + outputOf(request, unit);
}

const outputOf = ({ usage, cost }: ProfiledRequest, unit: Unit): number =>
  (unit === 'tokens' ? usage : cost)?.output ?? 0;

/** The main agent's pieces merged by source and tool, its output, and the sub-agents. Heaviest first. */
export function partsOf(profile: Profile, range: Range, charges: Charges, uncalled?: Share): Part[] {
  const sums = new Map<Source, Map<string | undefined, Sum>>();
  const sumFor = (source: Source, tool?: string): Sum => {
    let byTool = sums.get(source);
    if (!byTool) sums.set(source, (byTool = new Map<string | undefined, Sum>()));
    let sum = byTool.get(tool);
    if (!sum) byTool.set(tool, (sum = { total: 0, pieces: [] }));
    return sum;
  };
  for (const piece of profile.layout.pieces) {
    const amount = charges.amountOf(piece);
    if (amount === 0 || piece.subAgent) continue;
    const sum = sumFor(piece.source, piece.call?.tool);
    sum.total += amount;
    if (piece.spot && amount > 0) sum.pieces.push(piece);
  }

  const responses: Share[] = [];
  const agents = new Map<object, { name: string; amount: number; spot: Spot }>();
  for (const request of profile.requests.slice(range.from, range.to)) {
    const { subAgent, spot, cost, index } = request;
    if (subAgent) {
      const agent = agents.get(subAgent) ?? { name: subAgent.name, amount: 0, spot };
      agents.set(subAgent, agent);
      agent.amount += amountOf(profile, request);
    } else {
      const amount = outputOf(request, profile.unit);
      if (amount > 0) responses.push({ name: `request ${index + 1}`, amount, spot });
      if (cost?.serverTools && profile.unit === 'dollars') sumFor('server').total += cost.serverTools;
    }
  }

  const parts = [...sums].flatMap(([kind, byTool]) =>
    [...byTool].map(([tool, { total, pieces }]): Part => {
      const name = tool === undefined ? NAMES[kind] : `${tool} ${kind}`;
      const items =
        kind === 'tools' && uncalled
          ? listOfShares([uncalled])
          : listOf(pieces, (piece) => charges.amountOf(piece), shareOf);
      return { kind, tool, name, amount: total, isExact: false, ...items };
    }),
  );
  parts.push(exactPart('output', responses), exactPart('sub-agents', [...agents.values()]));
  return parts.filter(({ amount }) => amount > 1e-12).sort(heaviestFirst);
}

export const heaviestFirst = (a: { amount: number }, b: { amount: number }): number => b.amount - a.amount;

function exactPart(kind: Part['kind'], shares: readonly Share[]): Part {
  const amount = shares.reduce((sum, share) => sum + share.amount, 0);
  return {
    kind,
    name: NAMES[kind],
    amount,
    isExact: true,
    ...listOfShares(shares.filter((share) => share.amount > 0)),
  };
}

function listOf<Item>(
  items: readonly Item[],
  weigh: (item: Item) => number,
  name: (item: Item, amount: number) => Share,
): Pick<Part, 'count' | 'largest'> {
  const largest: Part['largest'] = (most) => {
    const tally = new Tally<Item>(most);
    for (const item of items) tally.add(item, weigh(item));
    const shares = tally.largest.map(({ item, amount }) => name(item, amount));
    return { shares, rest: shares.reduce((rest, { amount }) => rest - amount, tally.total) };
  };
  return { count: items.length, largest };
}

const listOfShares = (shares: readonly Share[]): Pick<Part, 'count' | 'largest'> =>
  listOf(
    shares,
    ({ amount }) => amount,
    (share) => share,
  );

function shareOf({ spot, call }: Piece, amount: number): Share {
  const subject = subjectOf(call?.block);
  return { name: `${subject && `${subject} · `}messages.${spot?.message}`, amount, spot };
}

/** What a call was about, in a few words: its first text argument, and of a path only the end. */
export function subjectOf(call: unknown): string {
  const text = asString(Object.values(asObject(asObject(call).input)).find((value) => asString(value)));
  const start = text.slice(0, 4 * SUBJECT_LENGTH).trim();
  const subject = /^[^\s:]*\/[^\s/]+$/.test(start) ? start.slice(start.lastIndexOf('/') + 1) : start;
  const characters = Array.from(subject.replace(/^https?:\/\//, '').replace(/\s+/g, ' '));
  return characters.slice(0, SUBJECT_LENGTH).join('') + (characters.length > SUBJECT_LENGTH ? '…' : '');
}
