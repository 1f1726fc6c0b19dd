// Saved suites as lines of a library's file: each definition, then each of its reports, followed by that one's runs.
import * as z from 'zod/mini';
import type { Conversation } from '@/lib/conversation/conversation';
import { savedConversation, shape } from '@/lib/formats/importers/loopstep-schema';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson, type JsonObject } from '@/lib/protocol/json';
import * as saved from './saved';
import type { Definition, Report } from './saved';
import type { RunRecord } from './table';

type SuiteLine = { readonly suite: string } & (
  | { readonly title: string; readonly updatedAt: number; readonly definition: Definition }
  | { readonly report: Report }
  | { readonly of: string; readonly run: RunRecord; readonly conversation?: Conversation }
);

const { array, boolean, literal } = z;
const [text, number] = [z.string(), z.number()];
const conversation = z.intersection(savedConversation, shape({ id: text }, {}));

const link = shape({ path: text, text, tools: array(z.tuple([text, z.unknown()])) }, {});
const plan = shape(
  { length: number, branches: array(number), models: array(text), runs: number, maxRequests: number },
  {},
);
const definition = z.union([
  shape({ kind: literal('text'), text }, { name: text, link }),
  shape({ kind: literal('repeat'), conversation, plan }, {}),
]);
const report = shape(
  {
    id: text,
    source: z.enum(['api', 'simulator']),
    startedAt: number,
    planned: number,
    spending: shape({ dollars: number, unconfirmed: number }, {}),
  },
  {
    ending: shape({ kind: z.enum(['finished', 'stopped', 'dollar-limit', 'key-refused']) }, { detail: text }),
  },
);
const run = shape(
  {
    index: number,
    case: text,
    variant: text,
    number,
    from: number,
    status: z.enum(['passed', 'failed', 'error']),
    checks: array(shape({ key: text, expected: text }, { found: text, failure: text })),
    failures: array(text),
    measures: z.record(text, number),
    calls: array(shape({ tool: text }, { fits: boolean() })),
    ending: text,
  },
  {},
);
const suiteLine = z.union([
  shape({ suite: text, title: text, updatedAt: number, definition }, {}),
  shape({ suite: text, report }, {}),
  shape({ suite: text, of: text, run }, { conversation }),
]);

const isSuiteLine = (line: unknown): line is SuiteLine => suiteLine.safeParse(line).success;

/** Oldest first. A database that cannot be read is reported, and does not stop the rest of the export. */
export async function* suiteLines(onFailure: (reason: string) => void): AsyncGenerator<SuiteLine> {
  try {
    for (const { id: suite, title, updatedAt } of (await saved.listSuites()).toReversed()) {
      const stored = await saved.loadSuite(suite);
      if (!stored) continue;
      yield { suite, title, updatedAt, definition: stored.definition };
      for (const report of await saved.listReports(suite)) {
        yield { suite, report };
        for (const run of await saved.loadRuns(report.id))
          yield {
            suite,
            of: report.id,
            run,
            conversation: await saved.loadRunConversation(report.id, run.index),
          };
      }
    }
  } catch (error) {
    onFailure(`Suites were left out. ${messageOf(error)}`);
  }
}

/** Saves what the browser lacks, and replaces nothing. Gives the number of new suites, and of sound lines. */
export async function addMissingSuites(
  lines: AsyncIterable<JsonObject>,
): Promise<{ added: number; lines: number }> {
  const counts = { added: 0, lines: 0 };
  /** By the file's id, the browser's. */
  const ids = new Map<string, string>();
  let open: { readonly report: Report; readonly held: ReadonlySet<number> } | undefined;
  for await (const line of lines as AsyncIterable<unknown>) {
    if (!isSuiteLine(line)) continue;
    const suite = ids.get(line.suite);
    if ('definition' in line) {
      const { id, isNew } = await addSuite(line);
      ids.set(line.suite, id);
      counts.added += Number(isNew);
    } else if (suite !== undefined && 'report' in line) {
      const report = await saved.addReport({ ...line.report, suite });
      open = { report, held: new Set((await saved.loadRuns(report.id)).map(({ index }) => index)) };
    } else if ('run' in line && line.of === open?.report.id) {
      // The branch that it was kept as is in a conversation that now has another id.
      const { keptAs, ...record } = line.run;
      if (!open.held.has(record.index)) await saved.saveRun(open.report, record, line.conversation);
    } else continue;
    counts.lines++;
  }
  return counts;
}

/** One that has changed here since the export is added beside it, under an id that a second import finds again. */
async function addSuite(
  line: Extract<SuiteLine, { definition: Definition }>,
): Promise<{ id: string; isNew: boolean }> {
  const { suite, title, updatedAt, definition } = line;
  const held = await saved.loadSuite(suite);
  const differs = held && stringifyJson(held.definition) !== stringifyJson(definition);
  const id = differs ? `${suite} ${updatedAt}` : suite;
  // Only one suite follows a file.
  const own = differs && definition.kind === 'text' ? { ...definition, link: undefined } : definition;
  return { id, isNew: await saved.saveSuite({ id, title, updatedAt, revision: 1 }, own) };
}
