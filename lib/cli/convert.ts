import type { Conversation } from '@/lib/conversation/conversation';
import { toRequestLine } from '@/lib/formats/body';
import { CODE_EXPORTERS } from '@/lib/formats/export/code';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { readConversations } from '@/lib/formats/read';
import { EXIT, oneOf, parseFlags, UsageError, type Command } from './command';
import { openInputs } from './inputs';
import { print, tell } from './output';

const TARGETS = { request: toRequestLine, loopstep: toLoopstepFile, ...CODE_EXPORTERS } satisfies Record<
  string,
  (conversation: Conversation) => string
>;

const convert: Command = async (args) => {
  const { values, positionals } = parseFlags(args, { to: { type: 'string' } });
  if (positionals.length === 0) throw new UsageError('Name the file to convert.');
  if (values.to === undefined) throw new UsageError('Say what to convert it to, with --to.');
  const target = oneOf('to', values.to, Object.keys(TARGETS) as (keyof typeof TARGETS)[]);
  const { conversations, notes } = await readConversations(
    (await Promise.all(positionals.map(openInputs))).flat(),
  );
  for (const note of notes) tell(note);
  for (const conversation of conversations) {
    const { title, branches, tree } = conversation;
    if (target !== 'loopstep' && branches.length > 1) {
      tell(
        `"${title}" has ${branches.length} branches, and only the latest is printed. --to loopstep keeps them all.`,
      );
    }
    const failure = tree.exchanges.at(-1)?.failure;
    if (target !== 'loopstep' && failure) tell(`The last request of "${title}" failed: ${failure.message}`);
    print(TARGETS[target](conversation).trimEnd());
  }
  return EXIT.fine;
};

export default convert;
