import { TreeBuilder, type ConversationUpdate } from '@/lib/conversation/builder';
import { ExchangeLog } from '@/lib/conversation/builder/log';
import type { Conversation } from '@/lib/conversation/conversation';
import { asList, asObject } from '@/lib/protocol/json';
import { fileNameOf } from '@/lib/util/file-name';
import { entriesOf } from './entries';
import type { Entry, Importer, Reader, InputFile } from './importer';
import { checkDepth, CutOff, Unreadable } from './limits';
import { recordsIn } from './records';

export interface Input {
  /** A path or a label, used only in messages and to read sub-agents after their parents. */
  readonly name: string;
  readonly blob: Blob;
}

export interface Batch {
  readonly updates: readonly ConversationUpdate[];
  /** From 0 to 1. */
  readonly progress: number;
}

export interface ReadOptions {
  /** Refuses a document that is cut off, where a report on half of it would pass for one on the whole. */
  readonly whole?: boolean;
}

const NOTES_KEPT = 50;

/** One file's share of what is being read. */
class FileInProgress implements InputFile {
  readonly notes = new Set<string>();
  readonly builders: TreeBuilder[] = [];
  readonly whole: Conversation[] = [];

  constructor(
    readonly name: string,
    readonly log: ExchangeLog,
  ) {}

  readonly note = (text: string): void => {
    if (this.notes.size < NOTES_KEPT) this.notes.add(text);
    else this.notes.add('There were more notes than these.');
  };

  readonly begin = (format: string): TreeBuilder => {
    const builder = new TreeBuilder(format);
    this.builders.push(builder);
    return builder;
  };

  readonly add = (conversation: Conversation): void => {
    this.whole.push(conversation);
  };

  /** A builder has no branch until its first message. */
  get conversations(): TreeBuilder[] {
    return this.builders.filter((builder) => builder.branches.length > 0);
  }
}

/**
 * Reads files and hands over their conversations a batch of rows at a time. It works only as batches are asked
 * for, so to stop asking cancels it. Among several files, one that cannot be read becomes a note.
 */
export async function* streamConversations(
  inputs: readonly Input[],
  options: ReadOptions = {},
): AsyncGenerator<Batch> {
  const log = new ExchangeLog();
  const readers = new Map<Importer, Reader>();
  const files: FileInProgress[] = [];
  const failures: Unreadable[] = [];
  const total = inputs.reduce((sum, { blob }) => sum + blob.size, 0) || 1;
  let done = 0;

  for (const { name, blob } of inputs.toSorted((a, b) => isSubAgentFile(a) - isSubAgentFile(b))) {
    const file = new FileInProgress(name, log);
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
      file.note(`Could not be read. ${error.message}`);
    }
    done += blob.size;
  }
  for (const reader of readers.values()) await reader.end?.();

  const updates = lastUpdates(files);
  if (updates.length === 0) throw failures[0] ?? nothingFound(files);
  yield { updates, progress: 1 };
}

const isSubAgentFile = ({ name }: Input): number => Number(/(?:^|[\\/])agent-[^\\/]*$/.test(name));

/** Gives the bytes read after each stretch. */
async function* readFile(
  blob: Blob,
  file: InputFile,
  readers: Map<Importer, Reader>,
  { whole }: ReadOptions,
): AsyncGenerator<number> {
  const errors: Unreadable[] = [];
  let recognised = 0;
  let strangers = 0;
  let firstStranger: Entry | undefined;
  for await (const { entries, position } of entriesOf(blob, file.note)) {
    for (const entry of entries) {
      if (whole && entry instanceof CutOff) throw entry;
      if (entry instanceof Unreadable) {
        errors.push(entry);
        continue;
      }
      checkDepth(entry.value, entry.line);
      const records = recordsIn(entry.value, file.note);
      if (records.length === 0) {
        strangers++;
        firstStranger ??= entry;
      }
      for (const { value, importer } of records) {
        recognised++;
        const reader = readers.get(importer) ?? (await importer.reader());
        readers.set(importer, reader);
        const reading = reader.read({ value, line: entry.line, headers: entry.headers, file });
        if (reading) await reading;
      }
    }
    yield position;
  }
  if (recognised === 0) throw errors[0] ?? unknownFormat(firstStranger);
  for (const { message } of errors) file.note(`Skipped a part. ${message}`);
  const where = firstStranger?.line === undefined ? '' : `, the first at line ${firstStranger.line}`;
  if (strangers > 0) file.note(`Left out ${strangers} record(s) of no known format${where}.`);
}

function unknownFormat(entry: Entry | undefined): Unreadable {
  if (!entry) return new Unreadable('It is empty.');
  const keys = Object.keys(asObject(asList(entry.value)[0] ?? entry.value))
    .slice(0, 6)
    .map((key) => `\`${key.slice(0, 40)}\``);
  const found = keys.length > 0 ? `an object with ${keys.join(', ')}` : 'no object with fields';
  return new Unreadable(
    `This is not a trace in a format that Loopstep knows. It holds ${found}, where a request would have \`messages\`.`,
    entry.line,
  );
}

const nothingFound = (files: readonly FileInProgress[]): Unreadable =>
  new Unreadable(
    ['It holds no conversation.', ...files.flatMap(({ notes }) => [...notes]).slice(0, 3)].join(' '),
  );

/** A file's notes go with its conversations. Those of a file that began none go with all that were built. */
function lastUpdates(files: readonly FileInProgress[]): ConversationUpdate[] {
  // Notes are exported and shared, so they leave out the folders, which may name the user.
  const notesOf = ({ name, notes }: FileInProgress): string[] =>
    [...notes].map((note) => (files.length > 1 ? `${fileNameOf(name)}: ${note}` : note));
  const common = files
    .filter(({ conversations, whole }) => conversations.length + whole.length === 0)
    .flatMap(notesOf)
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
  return added.length > 0 ? { ...header, imported: { format, notes: [...notes, ...added] } } : header;
}
