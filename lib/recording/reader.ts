import { closeSync, openSync, readSync } from 'node:fs';
import type { ModelSourceKind } from '@/lib/conversation/tree';
import { messageOf } from '@/lib/protocol/failure';
import { asObject, parseJson, tryParseJson } from '@/lib/protocol/json';
import { holdsMoreValues } from '@/lib/protocol/json-size';
import { checkVersion, isExchangeLine, isHeader, isSharedLine, readExchange, referencesOf } from './format';
import type { EarlierLines, ExchangeLine, Recorded, SharedLine } from './format';
import type { Varying } from './match';
import { Player } from './player';
import { Recent } from './recent';
import { formatCount } from '@/lib/util/count';

const CHUNK_BYTES = 1 << 18;
const CACHED_BYTES = 1 << 18;
/** A recording may have any size, since it is read a line at a time. A line holds one message or response. */
const MOST_IN_A_LINE = { bytes: 150_000_000, values: 5_000_000 };
const MOST_BLANK_LINES = 100_000;
const NEWLINE = 10;
const utf8 = new TextDecoder();

/** Where a line lies in its file. */
export type Extent = readonly [start: number, length: number];

/** The lines of an open file, by id. It keeps only where they lie, and those that were read last. */
export class LineIndex {
  readonly extents = new Map<string, Extent>();
  readonly #parsed = new Recent<unknown>(CACHED_BYTES);

  /** Those of the last exchange, however long its history, since the next is likely to go on from it. */
  #lastUsed = new Map<string, unknown>();

  constructor(private readonly file: number) {}

  read(id: string): Recorded {
    const used = new Map<string, unknown>();
    const lineOf = (name: string): unknown => {
      const line = used.get(name) ?? this.#lastUsed.get(name) ?? this.#line(name);
      used.set(name, line);
      return line;
    };
    const lines: EarlierLines = {
      exchange: (name) => lineOf(name) as ExchangeLine,
      shared: (name) => (lineOf(name) as SharedLine).value,
    };
    const recorded = readExchange(lines.exchange(id), lines);
    this.#lastUsed = used;
    return recorded;
  }

  #line(id: string): unknown {
    const cached = this.#parsed.get(id);
    if (cached) return cached;
    const [start, length] = this.extents.get(id) ?? [0, 0];
    const bytes = Buffer.allocUnsafe(length);
    const line = parseJson(bytes.toString('utf8', 0, readSync(this.file, bytes, 0, length, start)));
    this.#parsed.set(id, line, length);
    return line;
  }
}

/** A recording on disk. */
export class Recording {
  /** Who gave its responses. A replay of the simulator's says nothing about Claude. */
  readonly sources = new Set<ModelSourceKind>();
  readonly #file: number;
  readonly #lines: LineIndex;
  readonly #byScope = new Map<string | undefined, string[]>();

  /** Throws Node's own error where the file cannot be opened, and names the line where it is damaged. */
  constructor(readonly path: string) {
    this.#file = openSync(path, 'r');
    this.#lines = new LineIndex(this.#file);
    try {
      this.#index();
    } catch (error) {
      this.close();
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
  }

  get scopes(): (string | undefined)[] {
    return [...this.#byScope.keys()];
  }

  *exchanges(scope?: string): Iterable<Recorded> {
    for (const id of this.#byScope.get(scope) ?? []) yield this.#lines.read(id);
  }

  player(scope?: string, varying?: Varying): Player {
    return new Player(this.#byScope.get(scope) ?? [], (id) => this.#lines.read(id), varying);
  }

  close(): void {
    closeSync(this.#file);
  }

  #index(): void {
    const lines = linesIn(this.#file);
    const header = asObject(tryParseJson(lines.next().value?.text ?? ''));
    if (!isHeader(header))
      throw new Error('This is not a recording. `loopstep record` and `loopstep test --record` make them.');
    checkVersion(header);
    const { extents } = this.#lines;
    let [number, blanks] = [1, 0];
    for (const { text, extent, isEnded } of lines) {
      number++;
      if (!text.trim()) {
        if (++blanks <= MOST_BLANK_LINES) continue;
        throw new Error(
          `A recording may have ${formatCount(MOST_BLANK_LINES)} blank lines, and this has more.`,
        );
      }
      const line = asObject(tryParseJson(text));
      const id = isExchangeLine(line) ? line.exchange : isSharedLine(line) ? line.shared : undefined;
      // A crash may have cut the last line short.
      if (id === undefined && !isEnded) continue;
      if (id === undefined) throw new Error(`Line ${number} is damaged. Record it again.`);
      if (extents.has(id)) throw new Error(`Line ${number} repeats the id ${id}. Record it again.`);
      if (isExchangeLine(line)) {
        const missing = referencesOf(line).find((reference) => !extents.has(reference));
        if (missing !== undefined)
          throw new Error(
            `Line ${number} refers to ${missing}, which no earlier line holds. Record it again.`,
          );
        const ids = this.#byScope.get(line.scope);
        if (ids) ids.push(id);
        else this.#byScope.set(line.scope, [id]);
        this.sources.add(line.source);
      }
      extents.set(id, extent);
    }
  }
}

/** Whether the file opens as a recording does, whatever its version and state. */
export function isRecordingFile(path: string): boolean {
  const file = openSync(path, 'r');
  try {
    return isHeader(asObject(tryParseJson(linesIn(file).next().value?.text ?? '')));
  } finally {
    closeSync(file);
  }
}

const lineTooLarge = (): Error =>
  new Error(
    `A line of a recording may have ${MOST_IN_A_LINE.bytes / 1e6} MB and ${formatCount(MOST_IN_A_LINE.values)} values, and one has more.`,
  );

function textOf(line: Buffer): string {
  const text = utf8.decode(line);
  if (holdsMoreValues(text, MOST_IN_A_LINE.values)) throw lineTooLarge();
  return text;
}

function* linesIn(file: number): Generator<{ text: string; extent: Extent; isEnded: boolean }, undefined> {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let position = 0; ;) {
    const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, position));
    let start = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      yield {
        text: textOf(bytes.subarray(start, end)),
        extent: [position + start, end - start],
        isEnded: true,
      };
    }
    if (bytes.length < buffer.length) {
      yield {
        text: textOf(bytes.subarray(start)),
        extent: [position + start, bytes.length - start],
        isEnded: false,
      };
      return;
    }
    if (start === 0 && buffer.length >= MOST_IN_A_LINE.bytes) throw lineTooLarge();
    if (start === 0) buffer = Buffer.allocUnsafe(Math.min(buffer.length * 2, MOST_IN_A_LINE.bytes));
    position += start;
  }
}
