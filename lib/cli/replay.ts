import { existsSync } from 'node:fs';
import { messageOf } from '@/lib/protocol/failure';
import { Recording } from '@/lib/recording/reader';
import { startReplay } from '@/lib/server/attach/recording';
import { plural } from '@/lib/util/count';
import { EXIT, parseFlags, UsageError, type ExitStatus } from './command';
import { tell } from './output';
import { endLike, keysInEnvironment, onlyFile, runProgram, splitAtCommand } from './program';
import { SentErrors } from './sent-errors';

const MISSES_SHOWN = 10;

export default async function replay(args: string[]): Promise<ExitStatus> {
  const { own, command } = splitAtCommand(args);
  const { values: flags, positionals } = parseFlags(own, {
    vary: { type: 'string', multiple: true, default: [] },
    'vary-text': { type: 'string', multiple: true, default: [] },
  });
  const varying = { places: flags.vary.map(placeFrom), texts: flags['vary-text'].map(patternFrom) };
  const recording = open(onlyFile(positionals));
  const player = recording.player(
    undefined,
    varying.places.length + varying.texts.length > 0 ? varying : undefined,
  );
  const errors = new SentErrors();
  let misses = 0;
  const server = await startReplay({
    player,
    keys: keysInEnvironment(),
    onRequest: (sent, arrival) => errors.check(sent, arrival),
    onMiss({ message }) {
      if (++misses <= MISSES_SHOWN) tell(`loopstep: a request is not in ${recording.path}. ${message}`);
    },
  });
  if (recording.sources.has('simulator'))
    tell(`loopstep: ${recording.path} holds the simulator's responses, not Claude's.`);

  const running = runProgram(command, { origin: server.origin, needsKey: false }).finally(() =>
    server.close(),
  );
  // While the program starts.
  player.prepare();
  const ending = await running;
  recording.close();
  await errors.report();
  if (misses === 0) {
    if (player.unplayed > 0)
      tell(`loopstep: the program did not send ${plural(player.unplayed, 'recorded request')}.`);
    return endLike(ending);
  }
  tell(
    `loopstep: ${plural(misses, 'request')} left the recording. If the change is meant, record again. ` +
      'If that part differs from run to run, name it with --vary PLACE or --vary-text PATTERN.',
  );
  return ending.signal ? endLike(ending) : EXIT.failed;
}

function open(path: string): Recording {
  if (!existsSync(path)) {
    const partial = `${path}.partial`;
    const advice = existsSync(partial)
      ? `One that was cut short lies in ${partial}.`
      : '`loopstep record` makes one.';
    throw new Error(`There is no recording at ${path}. ${advice}`);
  }
  const recording = new Recording(path);
  if (recording.scopes.some((scope) => scope !== undefined))
    throw new Error(`${path} is a suite's recording, which \`loopstep test\` replays.`);
  return recording;
}

function placeFrom(place: string): string {
  if (/^(?:[^.\s[\]/\\]+\.)*[^.\s[\]/\\]+$/.test(place)) return place;
  throw new UsageError(
    `--vary takes a place such as system or messages.0.content, not "${place}". For a pattern, use --vary-text.`,
  );
}

/** It comes from the command line alone, so it is the user's own to run. */
function patternFrom(source: string): RegExp {
  try {
    if (source === '') throw new Error('It is empty.');
    return new RegExp(source, 'g');
  } catch (error) {
    throw new UsageError(`--vary-text takes a regular expression. ${messageOf(error)}`);
  }
}
