import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { scrubbed } from '@/lib/conversation/recorder';
import { takeMcpTokens, withoutLongKeys, type Keys } from '@/lib/protocol/credentials';
import { messageOf } from '@/lib/protocol/failure';
import { stringifyJson } from '@/lib/protocol/json';
import { plural } from '@/lib/util/count';
import { Encoder, groupOf } from './encoder';
import { RECORDING_FORMAT, RECORDING_VERSION, type Recorded } from './format';
import { isRecordingFile, LineIndex, Recording, type Extent } from './reader';

/** A new file that is a valid recording after every `append`. */
class GrowingFile {
  readonly descriptor: number;
  readonly #encoder = new Encoder();
  #size = 0;

  constructor(path: string, mode: number | undefined) {
    this.descriptor = openSync(path, 'wx+', mode);
    try {
      this.#write({ format: RECORDING_FORMAT, version: RECORDING_VERSION });
    } catch (error) {
      closeSync(this.descriptor);
      rmSync(path);
      throw error;
    }
  }

  /** The exchange's own line comes last. */
  append(recorded: Recorded): { id: string; extent: Extent }[] {
    return this.#encoder
      .linesOf(recorded)
      .map((line) => ({ id: 'exchange' in line ? line.exchange : line.shared, extent: this.#write(line) }));
  }

  #write(line: object): Extent {
    const bytes = Buffer.from(`${stringifyJson(line)}\n`);
    writeFileSync(this.descriptor, bytes);
    this.#size += bytes.length;
    return [this.#size - bytes.length, bytes.length];
  }
}

interface Entry {
  readonly group: string;
  readonly order: number;
  /** Absent for a scope that is carried over from the earlier recording. */
  readonly id?: string;
}

const inOrder = (a: Entry, b: Entry): number =>
  a.group === b.group ? a.order - b.order : a.group < b.group ? -1 : 1;

/**
 * Writes each exchange to `partialPath` as it ends, so that a crash loses none. What is at `path` stays as it is until
 * `finish`, which puts a sorted copy in its place in one step.
 */
export class RecordingWriter {
  readonly partialPath: string;
  /** Where `path` leads, if it is a link. */
  readonly #target: string;
  /** The earlier recording's, so that a private one stays private. */
  readonly #mode: number | undefined;
  readonly #partial: GrowingFile;
  readonly #lines: LineIndex;
  readonly #entries: Entry[] = [];
  #failure?: Error;

  /** `keys` are taken out of all that is written. Throws where `path` holds something other than a recording. */
  constructor(
    readonly path: string,
    private readonly keys: Keys = [],
  ) {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !(existing.isFile() && (existing.size === 0 || isRecordingFile(path))))
      throw new Error(`${path} is not a recording, so it will not be replaced. Name another file.`);
    mkdirSync(dirname(path), { recursive: true });
    this.#target = existing ? realpathSync(path) : path;
    this.#mode = existing?.mode;
    this.partialPath = `${path}.partial`;
    rmSync(this.partialPath, { force: true });
    this.#partial = this.#attempt(() => new GrowingFile(this.partialPath, this.#mode));
    this.#lines = new LineIndex(this.#partial.descriptor);
  }

  get count(): number {
    return this.#entries.length;
  }

  /** `order` says when the request was sent, where they end in another order. */
  add(recorded: Recorded, order = this.count): void {
    const { params, tokens } = takeMcpTokens(recorded.request);
    const keys = [...this.keys, ...Object.values(tokens)];
    const clean = {
      ...recorded,
      request: withoutLongKeys(params, keys),
      outcome: scrubbed(recorded.outcome, keys),
    };
    const lines = this.#attempt(() => this.#partial.append(clean));
    for (const { id, extent } of lines) this.#lines.extents.set(id, extent);
    this.#entries.push({ group: groupOf(clean), order, id: lines.at(-1)?.id });
  }

  /** `keep` chooses the scopes of the earlier recording that are carried over, unless they have been recorded again. */
  finish(keep?: (scope: string) => boolean): void {
    try {
      this.#attempt(() => this.#replaceTarget(keep));
    } catch (error) {
      this.abandon();
      throw error;
    }
    closeSync(this.#partial.descriptor);
    rmSync(this.partialPath, { force: true });
  }

  /** After one failure, such as a full disk, nothing more is written: a recording with a hole must not pass for whole. */
  #attempt<Result>(write: () => Result): Result {
    if (this.#failure) throw this.#failure;
    try {
      return write();
    } catch (cause) {
      const kept = this.count > 0 ? ` ${this.partialPath} holds ${plural(this.count, 'request')}.` : '';
      throw (this.#failure = new Error(
        `The recording could not be written, so ${this.path} is unchanged.${kept} ${messageOf(cause)}`,
        { cause },
      ));
    }
  }

  #replaceTarget(keep?: (scope: string) => boolean): void {
    const earlier =
      keep && existsSync(this.path) && statSync(this.path).size > 0 ? new Recording(this.path) : undefined;
    const recorded = new Set(earlier && this.#entries.map(({ group }) => group));
    const kept = (earlier?.scopes ?? []).flatMap((group): Entry[] =>
      group !== undefined && !recorded.has(group) && keep?.(group) ? [{ group, order: 0 }] : [],
    );
    const sortedPath = `${this.#target}.${process.pid}.tmp`;
    const sorted = new GrowingFile(sortedPath, this.#mode);
    try {
      for (const { id, group } of [...this.#entries, ...kept].sort(inOrder)) {
        if (id !== undefined) sorted.append(this.#lines.read(id));
        else for (const exchange of earlier?.exchanges(group) ?? []) sorted.append(exchange);
      }
      fsyncSync(sorted.descriptor);
    } catch (error) {
      rmSync(sortedPath);
      throw error;
    } finally {
      closeSync(sorted.descriptor);
      earlier?.close();
    }
    renameSync(sortedPath, this.#target);
  }

  /** Leaves `path` alone. What has been recorded, if anything, stays at `partialPath`. */
  abandon(): void {
    closeSync(this.#partial.descriptor);
    if (this.count === 0) rmSync(this.partialPath, { force: true });
  }
}
