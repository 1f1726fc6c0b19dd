// Where a suite's responses come from, and the recording that lies beside it.
import { existsSync } from 'node:fs';
import { format, parse } from 'node:path';
import type { Conversation } from '@/lib/conversation/conversation';
import { requestBody } from '@/lib/conversation/setup';
import { messagesTo, responseOf, rowAt } from '@/lib/conversation/tree';
import { nextRequestOf } from '@/lib/experiments/budget';
import type { ModelSource } from '@/lib/model/source';
import type { SentRequest } from '@/lib/recording/format';
import { Matcher } from '@/lib/recording/match';
import { playerSource } from '@/lib/recording/player';
import { Recording } from '@/lib/recording/reader';
import { RecordingWriter } from '@/lib/recording/writer';
import { placesOf, type RunPlace, type SuiteHost, type SuiteRun } from '@/lib/suites/run';
import type { Suite } from '@/lib/suites/suite';
import { plural } from '@/lib/util/count';
import { groupBy } from '@/lib/util/group';
import { apiSourceFromEnvironment } from './api-settings';
import { UsageError } from './command';
import { tell } from './output';

export const SOURCES = ['api', 'simulator', 'replay'] as const;

export interface SuiteSource {
  readonly modelFor: SuiteHost['modelFor'];
  begin?(): void;
  onRun?(run: SuiteRun): void;
  end?(): void;
}

interface Choice {
  readonly path: string;
  /** As the file has it, and the part of that which is to be run. */
  readonly whole: Suite;
  readonly suite: Suite;
  readonly kind?: (typeof SOURCES)[number];
  readonly records?: boolean;
}

function recordingPathOf(suitePath: string): string {
  const { dir, name } = parse(suitePath);
  return format({ dir, name, ext: '.recording.jsonl' });
}

/** Throws where the choice cannot be met. It sends nothing and writes nothing. */
export async function suiteSourceFor(choice: Choice): Promise<SuiteSource> {
  const { path, kind = 'replay', records } = choice;
  if (records && kind === 'replay')
    throw new UsageError('--record needs --source api or --source simulator.');
  if (records && path === '-')
    throw new UsageError('A recording lies beside its suite, so --record needs a file.');
  if (kind === 'replay') return replayed(choice);
  if (kind === 'api') {
    const api = apiSourceFromEnvironment();
    return { modelFor: () => api, ...(records && recorded(choice, api)) };
  }
  const { simulatorSource } = await import('@/lib/simulator');
  return { modelFor: (conversation) => simulatorSource(conversation), ...(records && recorded(choice)) };
}

const scopeOf = ({ cases, variants }: Suite, place: RunPlace): string =>
  `${cases[place.case]?.name} · ${variants[place.variant]?.name} · run ${place.number}`;

function scopesOf({ whole, suite }: Choice): Set<string> {
  const places = placesOf({ ...whole, runs: Math.max(whole.runs, suite.runs) });
  return new Set(Array.from(places, (place) => scopeOf(whole, place)));
}

function recorded(choice: Choice, api?: ModelSource): Omit<SuiteSource, 'modelFor'> {
  const { suite } = choice;
  const path = recordingPathOf(choice.path);
  if (existsSync(path)) {
    const earlier = new Recording(path);
    earlier.close();
    if (!api && earlier.sources.has('api'))
      throw new Error(
        `${path} holds responses from the API. Delete it, if the simulator's are to replace them.`,
      );
  }
  let missing = suite.cases.length * suite.variants.length * suite.runs;
  let writer: RecordingWriter;
  return {
    begin: () => (writer = new RecordingWriter(path, api && [api.apiKey, ...(api.otherKeys ?? [])])),
    onRun(run) {
      if (run.halt.kind === 'failed' || run.halt.kind === 'stopped') return;
      const { tree } = run.conversation;
      // Retries, request ids and the stream's pieces differ each time, and a replay has no use for them.
      for (const exchange of tree.exchanges.filter(({ failure }) => !failure)) {
        const setup = rowAt(tree.setups, exchange.setup);
        writer.add({
          scope: scopeOf(suite, run),
          source: exchange.source,
          request: requestBody(setup, messagesTo(tree, exchange.parent)),
          headers: setup,
          outcome: { response: responseOf(tree, exchange), fragments: exchange.fragments },
        });
      }
      missing--;
    },
    end() {
      if (missing === 0) {
        const scopes = scopesOf(choice);
        writer.finish((scope) => scopes.has(scope));
        return tell(`Recorded ${plural(writer.count, 'request')} in ${path}.`);
      }
      writer.abandon();
      const kept = writer.count > 0 ? ` The runs that ended are in ${writer.partialPath}.` : '';
      tell(`${path} was not written, since ${plural(missing, 'run')} did not come to an end.${kept}`);
    },
  };
}

function replayed(choice: Choice): SuiteSource {
  const path = recordingPathOf(choice.path);
  if (!existsSync(path)) {
    throw new UsageError(
      `${choice.path} has no recording at ${path}. Choose a source:\n` +
        '  --source api --record   asks Claude, which costs money, and keeps the responses for next time\n' +
        '  --source simulator      tries the suite out for free, and says nothing about Claude',
    );
  }
  const recording = new Recording(path);
  const scopes = new Set(recording.scopes);
  const playing = new WeakMap<RunPlace, ModelSource>();
  let formerScopeOf: ReturnType<typeof formerScopes> | undefined;
  return {
    modelFor(conversation, place) {
      const known = playing.get(place);
      if (known) return known;
      const own = scopeOf(choice.suite, place);
      const former = scopes.has(own)
        ? undefined
        : (formerScopeOf ??= formerScopes(recording, scopesOf(choice)))(conversation, place);
      const source = playerSource(recording.player(former ?? own));
      playing.set(place, source);
      return source;
    },
    end: () => recording.close(),
  };
}

/** Beyond this, looking for the nearest would take longer than it is worth. */
const MOST_COMPARED = 200;

/**
 * Finds a run among those that were recorded under names that the suite no longer has. So a case or a variant can be
 * renamed for free, and a case that is named by its prompt still shows what changed.
 */
function formerScopes(
  recording: Recording,
  current: ReadonlySet<string>,
): (start: Conversation, place: RunPlace) => string | undefined {
  const matcher = new Matcher();
  const former = recording.scopes.flatMap((scope) =>
    scope === undefined || current.has(scope) ? [] : scope,
  );
  const openingOf = (scope: string): SentRequest & { scope: string } => {
    const [first] = recording.exchanges(scope);
    return { request: {}, ...first, scope };
  };
  const byOpening = groupBy(former, (scope) => matcher.fingerprint(openingOf(scope)));
  return (start, { number }) => {
    const { body: request, ...headers } = nextRequestOf(start);
    const isSameRun = (scope: string): boolean => scope.endsWith(` · run ${number}`);
    const alike = byOpening.get(matcher.fingerprint({ request, headers }));
    const index = alike?.findIndex(isSameRun) ?? -1;
    if (index >= 0) return alike?.splice(index, 1)[0];
    const candidates = former.filter(isSameRun).slice(0, MOST_COMPARED).map(openingOf);
    return matcher.nearest(candidates, { request, headers })?.scope;
  };
}
