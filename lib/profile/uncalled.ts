import type { Json } from '@/lib/protocol/json';
import { isCallTo, labelOf } from '@/lib/protocol/tools';
import { estimateTokens } from '@/lib/protocol/usage';
import { plural } from '@/lib/util/count';
import type { ProfiledCall } from './activity';
import type { Charges } from './charges';
import { loadedTools, type Piece } from './context';
import { Tally } from './tally';

export interface UncalledTools {
  readonly name: string;
  readonly amount: number;
  readonly tools: readonly string[];
  readonly outOf: number;
}

/** Of one set-up's definitions, those that the whole run never called, and their share of its size. */
interface Unused {
  readonly piece: Piece;
  readonly tools: readonly string[];
  readonly outOf: number;
  readonly share: number;
}

function unusedIn(pieces: readonly Piece[], calls: readonly ProfiledCall[]): Unused[] {
  const definitions = pieces.filter(({ setup, subAgent }) => setup && !subAgent);
  if (definitions.length === 0) return [];
  const byTool = new Map<string, Json>();
  for (const { tool, block } of calls) byTool.set(tool, block);
  const examples = [...byTool.values()];
  return definitions.flatMap((piece) => {
    const tools = piece.setup ? loadedTools(piece.setup) : [];
    const unused = tools.filter((tool) => !examples.some((call) => isCallTo(call, tool)));
    const share = unused.reduce<number>((sum, tool) => sum + estimateTokens(tool), 0) / piece.estimate;
    return share > 0 ? { piece, tools: unused.map(labelOf), outOf: tools.length, share } : [];
  });
}

export function uncalledOf(
  pieces: readonly Piece[],
  calls: readonly ProfiledCall[],
  charges: Charges,
): UncalledTools | undefined {
  const tally = new Tally<Unused>();
  for (const one of unusedIn(pieces, calls)) tally.add(one, charges.amountOf(one.piece) * one.share);
  if (!tally.largest[0]) return undefined;
  const { tools, outOf } = tally.largest[0].item;
  return {
    name: `${tools.length} of ${plural(outOf, 'tool')} never called`,
    amount: tally.total,
    tools,
    outOf,
  };
}
