import {
  exchangeAt,
  originalOf,
  pathTo,
  type Exchange,
  type NodeId,
  type Tree,
} from '@/lib/conversation/tree';
import { perLanguage } from '@/lib/messages/catalogue';
import { formatCount } from '@/lib/util/count';
import { groupBy } from '@/lib/util/group';
import { findingsOf, reportOf, type Report } from './check';
import { dotted } from './path';
import { memoByRound, type Round } from './rounds';
import type { Finding } from './rule';
import { OUTCOME_RULES } from './rules/outcomes';

const NONE: readonly Finding[] = [];

interface Known {
  readonly exchange: Exchange | undefined;
  readonly findings: readonly Finding[];
}

/** For each message of a round's turn, what its exchange showed. */
const knownIn = perLanguage(() => memoByRound(({ turn }) => turn.map((): Known | undefined => undefined)));

/** Adds what the responses and earlier requests show of the history that ends at `head`, which `report` is about. */
export function withOutcomes(report: Report, tree: Tree, head: NodeId | null): Report {
  const path = pathTo(tree, head);
  const found = report.request.rounds.flatMap((round) => outcomesOf(round, tree, path));
  return found.length > 0 ? reportOf(report.request, [...report.findings, ...oncePerPlace(found)]) : report;
}

export function outcomesOf(round: Round, tree: Tree, path: readonly NodeId[]): readonly Finding[] {
  const known = knownIn()(round);
  let found: readonly Finding[] = NONE;
  for (const [index, entry] of round.turn.entries()) {
    const node = path[entry.index] ?? null;
    const exchange = exchangeAt(tree, node) ?? exchangeAt(tree, originalOf(tree, node));
    const isInPlace = exchange?.reply === node || exchange?.reply === originalOf(tree, node);
    if (known[index]?.exchange !== exchange) known[index] = undefined;
    const { findings } = (known[index] ??= {
      exchange,
      findings: findingsOf(OUTCOME_RULES, { entry, round, exchange, isInPlace, tree }),
    });
    if (findings.length > 0) found = [...found, ...findings];
  }
  return found;
}

/** A time in the system prompt loses the cache on every request, and is one fault. */
function oncePerPlace(findings: readonly Finding[]): Finding[] {
  return [...groupBy(findings, ({ rule, path }) => `${rule} ${dotted(path)}`).values()].flatMap(
    ([first, ...later]) => {
      if (!first || later.length === 0) return first ?? [];
      return {
        ...first,
        message: `${first.message} It happens in ${formatCount(later.length + 1)} requests.`,
      };
    },
  );
}
