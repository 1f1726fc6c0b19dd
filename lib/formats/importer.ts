import type { TreeBuilder } from '@/lib/conversation/builder';
import type { ExchangeLog } from '@/lib/conversation/builder/log';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { Unreadable } from './limits';

/** A value found in a file. */
export interface Entry {
  readonly value: Json;
  /** Where it starts, unless it is the whole file. */
  readonly line?: number;
  /** The HTTP headers of a pasted command or call. */
  readonly headers?: JsonObject;
}

/** A value, or why a part of the text could not be read. */
export type Reading = Entry | Unreadable;

/** The file being read, and where its conversations go. */
export interface InputFile {
  /** A path or a label. */
  readonly name: string;
  /** Shared by all files that are opened together. */
  readonly log: ExchangeLog;
  /** Tells the user of something dropped, converted or found broken. Repeats are shown once. */
  readonly note: (text: string) => void;
  /** A note that messages, calls or results may be missing. What was read is then marked as a part. */
  readonly omit: (text: string) => void;
  /** Counts a value against the limits. An importer calls it for what it has unpacked by itself. */
  readonly count: (value: Json | undefined, line?: number) => void;
  /** Starts a conversation. */
  readonly begin: (format: string) => TreeBuilder;
  /** Takes a conversation that is already whole. */
  readonly add: (conversation: Conversation) => void;
}

export type Notes = Pick<InputFile, 'note' | 'omit'>;

/** An object that an importer has recognised. */
export interface Found extends Entry {
  readonly value: JsonObject;
  readonly file: InputFile;
}

/** Takes the records of one format, from all files that are opened together. */
export interface Reader {
  read(found: Found): void | Promise<void>;
  /** For what had to wait for later records. */
  end?(): void | Promise<void>;
}

export interface Importer {
  recognises(value: JsonObject): boolean;
  /** A rare format's file is loaded here, when its first record is met. */
  reader(): Reader | Promise<Reader>;
}

export const onDemand = (
  recognises: Importer['recognises'],
  load: () => Promise<{ default: () => Reader }>,
): Importer => ({ recognises, reader: async () => (await load()).default() });
