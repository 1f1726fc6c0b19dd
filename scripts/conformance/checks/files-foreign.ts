import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openInputs } from '@/lib/cli/inputs';
import { isError } from '@/lib/contract/check';
import { checkBranch, checkConversation } from '@/lib/contract/conversation';
import { repair } from '@/lib/contract/repair';
import { bodyOf } from '@/lib/contract/request';
import { historyTo } from '@/lib/conversation/history';
import { toRequestLine } from '@/lib/formats/body';
import { Unreadable } from '@/lib/formats/limits';
import { readConversations, type Trace } from '@/lib/formats/read';
import { isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, asString, stringifyJson } from '@/lib/protocol/json';
import type { Check } from '../check';
import { SHARED } from '../recordings';
import { Tally } from '../tally';

interface Expected {
  /** Absent where it may be read or refused. */
  readonly opens?: boolean;
  readonly calls?: number;
  readonly results?: number;
  readonly pairs?: number;
  readonly holds?: string;
}

/** Its text holds two call ids. The three that are stated count one of them in two places. */
const COUNTED_TWICE = 'ai-sdk-devtools-generations.json';

/** What the cases state only in words. Each is given the trace, or the reason for its refusal. */
const STATED_IN_WORDS: Readonly<Record<string, (outcome: Trace | string, text: string) => boolean>> = {
  'line-break-in-string.json': (outcome, text) =>
    typeof outcome === 'string' &&
    outcome.startsWith(`Line ${text.slice(0, text.indexOf('Checking')).split('\n').length}:`),
  'start-missing.txt': (outcome) => typeof outcome === 'string' && outcome.includes('start is missing'),
  'traceback-then-request.txt': findsOnlyTheMissingResult,
  'messages-then-traceback.txt': findsOnlyTheMissingResult,
  'number-like-keys.json': (outcome, text) => {
    const [conversation] = typeof outcome === 'string' ? [] : outcome.conversations;
    if (!conversation) return false;
    const repaired = stringifyJson(bodyOf(repair(checkBranch(conversation)).report.request));
    const upToTheRepair = text.slice(0, text.lastIndexOf('{"role"'));
    return toRequestLine(conversation) === text.trim() && repaired.startsWith(upToTheRepair);
  },
};

function findsOnlyTheMissingResult(outcome: Trace | string): boolean {
  const findings =
    typeof outcome === 'string' ? [] : outcome.conversations.flatMap((one) => checkConversation(one));
  return (
    findings
      .filter(isError)
      .map(({ rule }) => rule)
      .join() === 'missing-result'
  );
}

function differencesOf({ conversations, gaps }: Trace, expected: Expected): string[] {
  const entries = conversations.flatMap(({ tree, branches }) =>
    branches.flatMap(({ head }) => historyTo(tree, head).pairing.entries),
  );
  const countOf = (blocks: readonly { id: string }[]): number => new Set(blocks.map(({ id }) => id)).size;
  const results = entries.flatMap((entry) => entry.results);
  // The calls of a response that broke off are kept with its request, outside the history.
  const unfinished = conversations
    .flatMap(({ tree }) => tree.exchanges.flatMap(({ response }) => asList(response?.content)))
    .filter((block) => isBlock(block, 'tool_use'))
    .map((block) => ({ id: asString(asObject(block).id) }));
  const counts = {
    calls: countOf([...entries.flatMap((entry) => entry.calls), ...unfinished]),
    results: countOf(results),
    pairs: countOf(results.filter(({ call }) => call)),
  };
  const { opens, holds } = expected;
  return [
    opens === false && 'it opens',
    ...gaps,
    ...(['calls', 'results', 'pairs'] as const).map(
      (kind) =>
        (expected[kind] ?? counts[kind]) !== counts[kind] && `${counts[kind]} ${kind}, not ${expected[kind]}`,
    ),
    holds && !conversations.map(toRequestLine).join().includes(holds) && `it lacks ${holds}`,
  ].filter((difference) => typeof difference === 'string');
}

async function judge(path: string, expected: Expected | undefined, tally: Tally): Promise<void> {
  const name = basename(path);
  if (!expected) return tally.fault(`${name}: no outcome is stated`);
  const outcome = await readConversations(await openInputs(path)).catch((error: unknown) => {
    if (error instanceof Unreadable) return error.message;
    throw error;
  });
  const isRefused = typeof outcome === 'string';
  const faults = isRefused ? (expected.opens ? [outcome] : []) : differencesOf(outcome, expected);
  if (STATED_IN_WORDS[name]?.(outcome, readFileSync(path, 'utf8')) === false)
    faults.push('its note does not hold');
  if (faults.length > 0) tally.fault(`${name}: ${faults.join('; ')}`);
  else tally.count(isRefused ? 'refused, as stated or allowed' : 'read whole, as stated');
}

/** Reads the rows `| files | origin | licence | calls / results | read |`. */
function statedInSources(): Map<string, Expected> {
  const sources = readFileSync(join(SHARED, 'recordings/SOURCES.md'), 'utf8');
  const rows = sources.split('\n').map((row) => row.split('|').map((cell) => cell.trim()));
  return new Map(
    rows.flatMap(([, files = '', , , counts = '', read]) =>
      [...counts.matchAll(/(\d+) \/ (\d+)/g)].map(([, calls, results], index): [string, Expected] => [
        files.split(',')[index]?.trim().replaceAll('`', '') ?? '',
        { calls: Number(calls), results: Number(results), ...(read === 'yes' && { opens: true }) },
      ]),
    ),
  );
}

const check: Check = async () => {
  const tally = new Tally();
  const [cases, foreign] = [join(SHARED, 'cases/reading'), join(SHARED, 'recordings/foreign')];
  const expected = JSON.parse(readFileSync(join(cases, 'expected.json'), 'utf8')) as Record<string, Expected>;
  for (const name of readdirSync(cases))
    if (name !== 'expected.json') await judge(join(cases, name), expected[name], tally);
  const stated = statedInSources();
  stated.set(COUNTED_TWICE, { ...stated.get(COUNTED_TWICE), calls: 2 });
  for (const name of readdirSync(foreign)) await judge(join(foreign, name), stated.get(name), tally);
  const { lines, faults } = tally.report(
    `${tally.total} files of other programs, damaged files and files that are no trace`,
  );
  return {
    lines: [...lines, `${COUNTED_TWICE} has 2 call ids, where its source note counts 3 calls`],
    faults,
  };
};

export default check;
