import { copyFileSync, existsSync } from 'node:fs';
import { ATTACH_MODES, OWN_TOOLS, SIMULATOR_WARNING, toolNamesIn } from '@/lib/local-api/attach';
import { messageOf } from '@/lib/protocol/failure';
import { Matcher } from '@/lib/recording/match';
import { RecordingWriter } from '@/lib/recording/writer';
import { keysOf } from '@/lib/server/access';
import { startRecording } from '@/lib/server/attach/recording';
import { plural } from '@/lib/util/count';
import { apiAccessFrom } from './api-settings';
import { oneOf, parseFlags, type ExitStatus } from './command';
import { tell } from './output';
import { endLike, onlyFile, runProgram, splitAtCommand } from './program';
import { SentErrors } from './sent-errors';

export default async function record(args: string[]): Promise<ExitStatus> {
  const { own, command } = splitAtCommand(args);
  const { values: flags, positionals } = parseFlags(own, {
    source: { type: 'string', default: 'api' },
    upstream: { type: 'string' },
    'allow-tools': { type: 'string', default: OWN_TOOLS },
  });
  const mode = oneOf('source', flags.source, ATTACH_MODES);
  const access = apiAccessFrom(flags.upstream);
  const writer = new RecordingWriter(onlyFile(positionals), keysOf(access));
  const errors = new SentErrors();
  const unrecorded = new Set<string>();
  let failed = 0;
  const matcher = new Matcher();
  /** The requests whose last attempt failed. A program may catch that, and end with status 0. */
  const givenUp = new Set<number>();
  let writeError: unknown;
  const server = await startRecording({
    upstream: access.upstream,
    settings: { mode, allowedTools: toolNamesIn(flags['allow-tools']) },
    onExchange(recorded, arrival) {
      errors.check(recorded, arrival);
      if (recorded.outcome.failure) {
        failed++;
        givenUp.add(matcher.fingerprint(recorded));
      } else if (givenUp.size > 0) givenUp.delete(matcher.fingerprint(recorded));
      try {
        writer.add(recorded, arrival.id);
      } catch (error) {
        writeError = error;
      }
    },
    onUnrecorded: (endpoint) => unrecorded.add(endpoint),
  });
  if (mode === 'simulator') tell(`loopstep: ${SIMULATOR_WARNING} --allow-tools NAMES limits them.`);

  const ending = await runProgram(command, { origin: server.origin, needsKey: mode === 'api' });
  await server.close();
  if (writeError) {
    writer.abandon();
    throw writeError;
  }
  save(writer, failed, ending.status === 0 && !ending.wasInterrupted && givenUp.size === 0);
  if (unrecorded.size > 0)
    tell(`loopstep: not recorded, so a replay will fail there: ${[...unrecorded].join(', ')}.`);
  await errors.report();
  return endLike(ending);
}

/** A run that went wrong is recorded too, but never at the cost of the recording before it. */
function save(writer: RecordingWriter, failed: number, hasSucceeded: boolean): void {
  const { path, count } = writer;
  const hasEarlier = existsSync(path);
  if (count === 0 && (hasEarlier || !hasSucceeded)) {
    writer.abandon();
    return tell(`loopstep: no request came to ANTHROPIC_BASE_URL, so ${path} was not written.`);
  }
  const earlier = hasEarlier && !hasSucceeded ? freeName(`${path}.previous`) : undefined;
  try {
    if (earlier) copyFileSync(path, earlier);
  } catch (cause) {
    writer.abandon();
    throw new Error(
      `This run failed, and no copy of ${path} could be kept, so that is unchanged. The run is in ${writer.partialPath}. ${messageOf(cause)}`,
      { cause },
    );
  }
  writer.finish();
  tell(
    `loopstep: recorded ${plural(count, 'request')}${failed > 0 ? `, of which ${failed} failed,` : ''} in ${path}.`,
  );
  if (earlier)
    tell(`loopstep: this run failed or was cut short, so the recording before it is kept as ${earlier}.`);
}

function freeName(stem: string, number = 1): string {
  const name = number === 1 ? stem : `${stem}-${number}`;
  return existsSync(name) ? freeName(stem, number + 1) : name;
}
