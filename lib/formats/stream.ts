import { TreeBuilder, type ConversationUpdate } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import type { Conversation } from '@/lib/conversation/conversation';
import { asList, asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { fileNameOf } from '@/lib/util/file-name';
import { entriesOf } from './entries';
import { holdsConversation, unreadFormatOf } from './evidence';
import type { Entry, Importer, Reader, InputFile } from './importer';
import { addTools, toolsIn } from './importers/tools';
import { FRAMEWORKS } from './importers/frameworks';
import { Aside, checkCount, checkValue, NotATrace, TooMuchAtOnce, Unreadable } from './limits';
import type { ByteSource } from './lines';
import { GAP, isGap } from './partial';
import { isBareHistory, recordsIn } from './records';

export interface Input<Source extends ByteSource = Blob> {
  /** A path or a label, used only in messages and to read sub-agents after their parents. */
  readonly name: string;
  readonly blob: Source;
}

export interface Batch {
  readonly updates: readonly ConversationUpdate[];
  /** From 0 to 1. */
  readonly progress: number;
}

export interface ReadOptions {
  /** Refuses what could be read only in part. With `'documents'`, a file of records may lack some of them. */
  readonly whole?: boolean | 'documents';
}

const NOTES_KEPT = 50;

/** One file's share of what is being read. */
class FileInProgress implements InputFile {
  readonly notes = new Set<string>();
  /** Its format, where that is plain and not one that Loopstep reads. */
  unreadFormat?: string;
  readonly builders: TreeBuilder[] = [];
  readonly whole: Conversation[] = [];
  /** Why some of it is missing. */
  readonly gaps = new Set<string>();
  /** Of a file that was refused, only what was handed over before is finished. */
  kept?: readonly TreeBuilder[];

  constructor(
    readonly name: string,
    readonly log: ExchangeLog,
    /** By all the files together. */
    private readonly held: { values: number; conversations: number },
  ) {}

  readonly note = (text: string): void => {
    if (this.notes.size < NOTES_KEPT) this.notes.add(text);
    else this.notes.add('There were more notes than these.');
  };

  readonly omit = (text: string): void => {
    if (this.gaps.size < NOTES_KEPT) this.gaps.add(text);
  };

  readonly count = (value: Json | undefined, line?: number): void =>
    checkCount('values at once', (this.held.values += checkValue(value, line)));

  readonly begin = (format: string): TreeBuilder => {
    checkCount('conversations at once', ++this.held.conversations);
    const builder = new TreeBuilder(format);
    this.builders.push(builder);
    return builder;
  };

  readonly add = (conversation: Conversation): void => {
    checkCount('conversations at once', ++this.held.conversations);
    this.whole.push(conversation);
  };

  /** A builder has no branch until its first message. */
  get conversations(): TreeBuilder[] {
    return (this.kept ?? this.builders).filter((builder) => builder.branches.length > 0);
  }
}

/**
 * Reads files and hands over their conversations a batch of rows at a time. It works only as batches are asked
 * for, so to stop asking cancels it. Among several files, one that cannot be read becomes a note.
 */
export async function* streamConversations(
  inputs: readonly Input<ByteSource>[],
  options: ReadOptions = {},
): AsyncGenerator<Batch> {
  const log = new ExchangeLog();
  const readers = new Map<Importer, Reader>();
  const files: FileInProgress[] = [];
  const failures: Unreadable[] = [];
  const total = inputs.reduce((sum, { blob }) => sum + blob.size, 0) || 1;
  const held = { values: 0, conversations: 0 };
  let done = 0;

  for (const { name, blob } of inputs.toSorted((a, b) => isSubAgentFile(a) - isSubAgentFile(b))) {
    const file = new FileInProgress(name, log, held);
    files.push(file);
    try {
      for await (const position of readFile(blob, file, readers, options)) {
        const changed = file.builders.filter((builder) => builder.changed && builder.branches.length > 0);
        yield {
          updates: changed.map((builder) => builder.takeUpdate()),
          progress: (done + position) / total,
        };
      }
    } catch (error) {
      if (!(error instanceof Unreadable) || inputs.length === 1) throw error;
      failures.push(new Unreadable(`${name}: ${error.message}`));
      if (error instanceof TooMuchAtOnce) throw failures.at(-1);
      file.kept = [...file.builders];
      file.notes.clear();
      file.gaps.clear();
      const belongs = options.whole === 'documents' || isSubAgentFile({ name, blob });
      const isPart = file.kept.length > 0 || (belongs && !(error instanceof NotATrace));
      (isPart ? file.omit : file.note)(`Could not be read. ${error.message}`);
    }
    done += blob.size;
  }
  for (const reader of readers.values()) await reader.end?.();

  const updates = lastUpdates(files);
  if (updates.length === 0) throw failures[0] ?? nothingFound(files);
  const [gap] = files.flatMap(({ gaps }) => [...gaps]);
  if (options.whole === true && gap)
    throw new Unreadable(`${GAP} ${gap} Mend or remove what is broken, or open it in the workbench.`);
  yield { updates, progress: 1 };
}

const isSubAgentFile = ({ name }: Input<ByteSource>): number =>
  Number(/(?:^|[\\/])agent-[^\\/]*$/.test(name));

/** Gives the bytes read after each stretch. */
async function* readFile(
  blob: ByteSource,
  file: FileInProgress,
  readers: Map<Importer, Reader>,
  { whole }: ReadOptions,
): AsyncGenerator<number> {
  const errors: Unreadable[] = [];
  const strangers: { count: number; first?: Entry; firstLost?: Entry } = { count: 0 };
  const tools: (readonly Json[])[] = [];
  const found = { any: false, certain: false, lost: false, framework: false };
  let firstBare: Entry | undefined;
  let recordCount = 0;
  const onLeftOut = (what: string, value: Json | undefined): void => {
    const isLoss = holdsConversation(value);
    found.lost ||= isLoss;
    (isLoss ? file.omit : file.note)(`Left out ${what}.`);
  };
  for await (const { entries, position } of entriesOf(blob, file)) {
    for (const entry of entries) {
      if (entry instanceof Unreadable) {
        if (entry instanceof NotATrace || (whole && !(entry instanceof Aside))) throw entry;
        errors.push(entry);
        continue;
      }
      file.count(entry.value, entry.line);
      if (!found.any) file.unreadFormat ??= unreadFormatOf(firstRecordOf(entry));
      const records = recordsIn(entry.value, onLeftOut);
      // An export has several rows for each message, and must open again.
      if (asObject(entry.value).format !== 'loopstep') recordCount += records.length || 1;
      checkCount('records in a file', recordCount);
      if (records.length === 0) {
        strangers.count++;
        strangers.first ??= entry;
        if (!strangers.firstLost && holdsConversation(entry.value)) strangers.firstLost = entry;
        const listed = found.any ? undefined : toolsIn(entry.value);
        if (listed) tools.push(listed);
      }
      for (const record of records) {
        const { value, importer } = record;
        found.any = true;
        if (isBareHistory(record)) firstBare ??= entry;
        else found.certain = true;
        found.framework ||= FRAMEWORKS.includes(importer);
        const reader = readers.get(importer) ?? (await importer.reader());
        readers.set(importer, reader);
        const reading = reader.read({ value, line: entry.line, headers: entry.headers, file });
        if (reading) await reading;
      }
    }
    yield position;
  }

  const damage = errors.find((error) => !(error instanceof Aside));
  const { count, first, firstLost } = strangers;
  if (!found.any && damage) throw damage;
  if (!found.any && count > 0 && tools.length === count) addTools(file, tools.flat());
  // A few messages among calls that were not understood are another program's file, not part of a history.
  else if (!found.certain && (found.lost || firstLost || file.unreadFormat)) throw foreign(file);
  else if (!found.any) throw errors[0] ?? unknownFormat(first, file);
  else if (count > 0) {
    const { line } = firstLost ?? first ?? {};
    const where = line === undefined ? '' : `, such as at line ${line}`;
    (firstLost ? file.omit : file.note)(`Left out ${count} record(s) of no known format${where}.`);
  }
  if (found.framework && firstBare?.line !== undefined)
    file.omit(
      `The message at line ${firstBare.line} is not in this file's format, and was read apart from it.`,
    );
  for (const error of errors) {
    if (error instanceof Aside && found.any) file.note(`Skipped some text. ${error.message}`);
    else if (whole) throw error;
    else file.omit(error.message);
  }
}

const firstRecordOf = ({ value }: Entry): JsonObject => asObject(asList(value)[0] ?? value);

const WAY_OUT =
  'To see what a program sends, run it against `loopstep --attach`, or have it log its request bodies as JSON.';

function foreign({ unreadFormat }: FileInProgress): Unreadable {
  return new Unreadable(
    unreadFormat
      ? `This is ${unreadFormat}, which Loopstep does not read. ${WAY_OUT}`
      : `It holds messages or tool calls in a format that Loopstep does not know. ${WAY_OUT} ` +
          'If these messages are sent just as they are, put them in a body with `model` and `max_tokens`.',
  );
}

function unknownFormat(entry: Entry | undefined, { gaps: [gap] }: FileInProgress): Unreadable {
  if (gap) return new Unreadable(gap);
  if (!entry) return new Unreadable('It is empty.');
  const keys = Object.keys(firstRecordOf(entry))
    .slice(0, 6)
    .map((key) => `\`${key.slice(0, 40)}\``);
  const found = keys.length > 0 ? `an object with ${keys.join(', ')}` : 'no object with fields';
  return new NotATrace(
    `This is not a trace in a format that Loopstep knows. It holds ${found}, where a request would have \`messages\` with a \`role\` and \`content\`. ${WAY_OUT}`,
    entry.line,
  );
}

function nothingFound(files: readonly FileInProgress[]): Unreadable {
  const named = files.find(({ unreadFormat }) => unreadFormat);
  if (named) return foreign(named);
  const notes = files.flatMap((file) => [...file.gaps, ...file.notes]).slice(0, 3);
  return new Unreadable(['It holds no conversation.', ...notes, WAY_OUT].join(' '));
}

/** A file's notes go with its conversations. Those of a file that began none go with all that were built. */
function lastUpdates(files: readonly FileInProgress[]): ConversationUpdate[] {
  // Notes are exported and shared, so they leave out the folders, which may name the user.
  const notesOf = ({ name, notes, gaps }: FileInProgress): string[] =>
    [...Array.from(gaps, (gap) => `${GAP} ${gap}`), ...notes].map((note) =>
      files.length > 1 ? `${fileNameOf(name)}: ${note}` : note,
    );
  const common = files
    .filter(({ conversations, whole }) => conversations.length + whole.length === 0)
    .flatMap(notesOf)
    .sort((a, b) => Number(isGap(b)) - Number(isGap(a)))
    .slice(0, NOTES_KEPT);
  return files.flatMap((file) => {
    const notes = notesOf(file);
    const built = file.conversations.map((builder) => {
      for (const note of [...notes, ...common]) builder.notes.add(note);
      return builder.takeUpdate();
    });
    const whole = file.whole.map(({ tree, ...header }) => ({
      header: withNotes(header, notes),
      page: tree,
    }));
    return [...built, ...whole].map((update) => (files.length > 1 ? { ...update, file: file.name } : update));
  });
}

function withNotes(
  header: ConversationUpdate['header'],
  added: readonly string[],
): ConversationUpdate['header'] {
  const { format = 'Loopstep file', notes = [] } = header.imported ?? {};
  return added.length > 0
    ? { ...header, imported: { ...header.imported, format, notes: [...notes, ...added] } }
    : header;
}
