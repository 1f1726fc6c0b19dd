import { asObject, asString } from '@/lib/protocol/json';
import type { Charges, Unit } from './charges';
import type { Piece, Source } from './context';
import { LARGEST_KEPT, Tally } from './tally';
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
  /** The heaviest few of what it is made of. To name them takes longer than all the sums. */
  readonly largest: () => readonly Share[];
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
  const tallies = new Map<Source, Map<string | undefined, Tally<Piece>>>();
  const tallyFor = (source: Source, tool?: string): Tally<Piece> => {
    let byTool = tallies.get(source);
    if (!byTool) tallies.set(source, (byTool = new Map<string | undefined, Tally<Piece>>()));
    let tally = byTool.get(tool);
    if (!tally) byTool.set(tool, (tally = new Tally()));
    return tally;
  };
  for (const piece of profile.layout.pieces) {
    const amount = charges.amountOf(piece);
    if (amount !== 0 && !piece.subAgent) tallyFor(piece.source, piece.call?.tool).add(piece, amount);
  }

  const output = new Tally<ProfiledRequest>();
  const agents = new Map<object, { name: string; amount: number; spot: Spot }>();
  for (const request of profile.requests.slice(range.from, range.to)) {
    const { subAgent, spot, cost } = request;
    if (subAgent) {
      const agent = agents.get(subAgent) ?? { name: subAgent.name, amount: 0, spot };
      agents.set(subAgent, agent);
      agent.amount += amountOf(profile, request);
    } else {
      output.add(request, outputOf(request, profile.unit));
      if (cost?.serverTools && profile.unit === 'dollars') tallyFor('server').total += cost.serverTools;
    }
  }

  const parts = [...tallies].flatMap(([kind, byTool]) =>
    [...byTool].map(([tool, { total, largest }]): Part => {
      const name = tool === undefined ? NAMES[kind] : `${tool} ${kind}`;
      const shares = (): Share[] =>
        kind === 'tools' && uncalled
          ? [uncalled]
          : largest.flatMap(({ item, amount }) => shareOf(item, amount) ?? []);
      return { kind, tool, name, amount: total, isExact: false, largest: shares };
    }),
  );
  const responses = (): Share[] =>
    output.largest.map(({ item: { index, spot }, amount }) => ({
      name: `request ${index + 1}`,
      amount,
      spot,
    }));
  const byAgent = [...agents.values()].sort(heaviestFirst);
  const delegated = byAgent.reduce((sum, { amount }) => sum + amount, 0);
  parts.push(
    exactPart('output', output.total, responses),
    exactPart('sub-agents', delegated, () => byAgent.slice(0, LARGEST_KEPT)),
  );
  return parts.filter(({ amount }) => amount > 1e-12).sort(heaviestFirst);
}

export const heaviestFirst = (a: { amount: number }, b: { amount: number }): number => b.amount - a.amount;

function exactPart(kind: Part['kind'], amount: number, largest: Part['largest']): Part {
  return { kind, name: NAMES[kind], amount, isExact: true, largest };
}

function shareOf({ spot, call }: Piece, amount: number): Share | undefined {
  const subject = subjectOf(call?.block);
  return spot && { name: `${subject && `${subject} · `}messages.${spot.message}`, amount, spot };
}

/** What a call was about, in a few words: its first text argument, and of a path only the end. */
export function subjectOf(call: unknown): string {
  const text = asString(Object.values(asObject(asObject(call).input)).find((value) => asString(value)));
  const start = text.slice(0, 4 * SUBJECT_LENGTH).trim();
  const subject = /^[^\s:]*\/[^\s/]+$/.test(start) ? start.slice(start.lastIndexOf('/') + 1) : start;
  const characters = Array.from(subject.replace(/^https?:\/\//, '').replace(/\s+/g, ' '));
  return characters.slice(0, SUBJECT_LENGTH).join('') + (characters.length > SUBJECT_LENGTH ? '…' : '');
}
