import { storiesIn, storyOf } from '@/lib/conversation/story';
import { EXPORTERS, type Exporter, type ExporterName } from '@/lib/formats/export/list';
import { readConversations } from '@/lib/formats/read';
import { EXIT, oneOf, parseFlags, UsageError, type Command } from './command';
import { openInputs } from './inputs';
import { print, tell } from './output';

const convert: Command = async (args) => {
  const { values, positionals } = parseFlags(args, { to: { type: 'string' } });
  if (positionals.length === 0) throw new UsageError('Name the file to convert.');
  if (values.to === undefined) throw new UsageError('Say what to convert it to, with --to.');
  const target = oneOf('to', values.to, Object.keys(EXPORTERS) as ExporterName[]);
  const { write, writeLine = write, keepsEverything }: Exporter = EXPORTERS[target];
  const { conversations, notes } = await readConversations(
    (await Promise.all(positionals.map(openInputs))).flat(),
  );
  for (const note of notes) tell(note);
  for (const conversation of conversations) {
    const { title, tree } = conversation;
    const branches = storiesIn(conversation);
    if (!keepsEverything && storyOf(conversation).chapters.length > 1)
      tell(
        `The history of "${title}" was rewritten, and only its last form is printed. --to loopstep keeps it all.`,
      );
    if (!keepsEverything && branches.length > 1) {
      tell(
        `"${title}" has ${branches.length} branches, and only the latest is printed. --to loopstep keeps them all.`,
      );
    }
    const failure = tree.exchanges.at(-1)?.failure;
    if (!keepsEverything && failure) tell(`The last request of "${title}" failed: ${failure.message}`);
    print(writeLine(conversation).trimEnd());
  }
  return EXIT.fine;
};

export default convert;
