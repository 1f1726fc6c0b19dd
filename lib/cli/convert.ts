import { runInNewContext } from 'node:vm';
import { createGzip } from 'node:zlib';
import type { Conversation } from '@/lib/conversation/conversation';
import { storiesIn, storyOf } from '@/lib/conversation/story';
import { batchesOf } from '@/lib/formats/export/gzip';
import { toHtml } from '@/lib/formats/export/html';
import type { Exporter, ExporterName } from '@/lib/formats/export/list';
import { readConversations, type ByteSource, type Input } from '@/lib/formats/read';
import { editedOut } from '@/lib/redaction/edited-out';
import type { Redaction } from '@/lib/redaction/redact';
import { forSharing, type ShareOptions } from '@/lib/redaction/share';
import { nameOf, parseTerm, timeLimitMs, TOO_SLOW, type Term } from '@/lib/redaction/terms';
import { plural } from '@/lib/util/count';
import { EXIT, oneOf, parseFlags, UsageError, type Command } from './command';
import { filesUnder, openForReading, openInputs } from './inputs';
import { print, tell } from './output';
import { readViewer } from './report-viewer';

const convert: Command = async (args) => {
  const { values, positionals } = parseFlags(args, {
    to: { type: 'string' },
    redact: { type: 'string', multiple: true, default: [] },
    'all-branches': { type: 'boolean' },
  });
  if (positionals.length === 0) throw new UsageError('Name the file to convert.');
  if (values.to === undefined) throw new UsageError('Say what to convert it to, with --to.');
  const { target, write } = await writerOf(values.to);
  const holdsBranches = target === 'html' || target === 'loopstep';
  const { ANTHROPIC_API_KEY = '', ANTHROPIC_AUTH_TOKEN = '' } = process.env;
  const terms = values.redact.map(parseTerm);
  const allBranches = values['all-branches'];
  if (allBranches && !holdsBranches)
    throw new UsageError('--all-branches goes with --to html or --to loopstep.');

  const inputs = (await Promise.all(positionals.map(open))).flat();
  const { conversations, notes } = await readConversations(inputs);
  if (target === 'html' && conversations.length > 1) {
    throw new Error(
      `An HTML file holds one conversation, and there are ${conversations.length} here. Convert one file at a time, or pick a line of what --to loopstep prints.`,
    );
  }
  const isShared = target === 'html' || terms.length > 0;
  for (const note of notes) tell(note);
  const bytes = inputs.reduce((sum, { blob }) => sum + blob.size, 0);
  // All are redacted before any is printed, so that a failure leaves no half of an output.
  const redactions = (isShared ? conversations : []).map((conversation) =>
    redactInTime(conversation, timeLimitMs(bytes), {
      terms: [...terms, ...(allBranches ? [] : editedOut(conversation))],
      allBranches,
      ownKeys: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN],
    }),
  );
  for (const [index, original] of conversations.entries()) {
    const conversation = redactions[index]?.conversation ?? original;
    if (!holdsBranches) tellWhatIsLeftOut(conversation, storiesIn(original).length);
    else if (!allBranches) tellWhichBranchesAreKept(original, redactions[index]?.conversation);
    print((await write(conversation)).trimEnd());
  }
  tellWhatWasRedacted(redactions, terms);
  return EXIT.fine;
};

export default convert;

interface Writer {
  readonly target: 'html' | ExporterName;
  readonly write: (conversation: Conversation) => string | Promise<string>;
}

async function writerOf(to: string): Promise<Writer> {
  if (to === 'html')
    return { target: to, write: async (conversation) => toHtml(conversation, await readViewer(), gzipAside) };
  // The others bring the whole checker with them.
  const { EXPORTERS } = await import('@/lib/formats/export/list');
  const target = oneOf('to', to, ['html', ...Object.keys(EXPORTERS)]) as ExporterName;
  const { write, writeLine = write }: Exporter = EXPORTERS[target];
  return { target, write: writeLine };
}

/** A folder goes on without a file that cannot be opened. */
async function open(path: string): Promise<Input<ByteSource>[]> {
  return filesUnder(path)[0] === path ? [await openForReading(path)] : openInputs(path);
}

/** Node's `CompressionStream` comes back to this thread for every 16 kB, and so cannot work while the text is written. */
async function gzipAside(parts: Iterable<string>): Promise<Uint8Array> {
  const gzip = createGzip({ chunkSize: 1 << 20 });
  const packed = gzip.toArray();
  let taken: Promise<unknown> | undefined;
  // Each batch is made while the one before it is compressed.
  for (const batch of batchesOf(parts)) {
    const bytes = Buffer.from(batch);
    await taken;
    taken = new Promise((resolve) => gzip.write(bytes, resolve));
  }
  gzip.end();
  return Buffer.concat((await packed) as Buffer[]);
}

/** Only a script's time limit can stop a regular expression that is under way. */
function redactInTime(conversation: Conversation, timeout: number, options: ShareOptions): Redaction {
  const work = (): Redaction => forSharing(conversation, options);
  if (!options.terms?.some(({ kind }) => kind === 'pattern')) return work();
  try {
    return runInNewContext('work()', { work }, { timeout }) as Redaction;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? new Error(TOO_SLOW)
      : error;
  }
}

function tellWhatIsLeftOut(conversation: Conversation, branches: number): void {
  const { title, tree } = conversation;
  if (storyOf(conversation).chapters.length > 1)
    tell(
      `The history of "${title}" was rewritten, and only its last form is printed. --to loopstep keeps it all.`,
    );
  if (branches > 1)
    tell(
      `"${title}" has ${branches} branches, and only the latest is printed. --to loopstep keeps them all.`,
    );
  const failure = tree.exchanges.at(-1)?.failure;
  if (failure) tell(`The last request of "${title}" failed: ${failure.message}`);
}

/** `shared` is undefined for a backup. */
function tellWhichBranchesAreKept(original: Conversation, shared?: Conversation): void {
  const { title } = shared ?? original;
  const [had, has] = [storiesIn(original).length, storiesIn(shared ?? original).length];
  if (has < had)
    tell(
      `Only the current run of "${title}" is printed: ${has} of its ${had} branches. --all-branches keeps them all.`,
    );
  else if (has > 1 && shared)
    tell(`The run of "${title}" has ${has} branches. All are printed, with whatever was rewound or retried.`);
  else if (has > 1)
    tell(
      `This is a backup of all ${has} branches of "${title}", with whatever was edited out. To share it, add --redact keys.`,
    );
}

/** It counts the values and does not print them, since standard error often ends up in a build's log. */
function tellWhatWasRedacted(redactions: readonly Redaction[], terms: readonly Term[]): void {
  const matches = redactions.flatMap((redaction) => redaction.matches);
  for (const kind of new Set(matches.map((match) => match.kind))) {
    const ofKind = matches.filter((match) => match.kind === kind);
    const times = ofKind.reduce((sum, { count }) => sum + count, 0);
    tell(`Redacted (${kind}): ${plural(ofKind.length, 'value')}, ${plural(times, 'time')} in all.`);
  }
  for (const term of terms)
    if (redactions.every(({ unmatched }) => unmatched.includes(term)))
      tell(`--redact ${nameOf(term)} found nothing.`);
  const unsearched = redactions.reduce((sum, redaction) => sum + redaction.unsearched, 0);
  if (unsearched > 0)
    tell(
      `What an image or a PDF shows cannot be searched, and the output holds ${unsearched}. --redact images removes images.`,
    );
}
