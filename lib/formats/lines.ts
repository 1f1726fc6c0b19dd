import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { messageOf } from '@/lib/protocol/failure';
import { binaryKindOf, gunzipped, isGzip, joinBytes, type Bytes } from './bytes';
import {
  checkCount,
  documentTooLarge,
  MAX_DOCUMENT_BYTES,
  MAX_STREAM_BYTES,
  NotATrace,
  OverLimit,
  streamTooLarge,
  Unreadable,
} from './limits';
import { damagedReport, dataInReport, decodeData } from './report';

/** As much of a `Blob` as the reader needs, or bytes that are at hand. Node's `Buffer` finds a line's end far sooner. */
export interface ByteSource {
  readonly size: number;
  arrayBuffer?(): Promise<ArrayBuffer>;
  slice(start: number, end: number): Bytes | Pick<Blob, 'arrayBuffer'>;
}

async function bytesOf(source: ByteSource, start: number, end: number): Promise<Bytes> {
  // To slice a blob costs a browser more than to read a small one.
  if (start === 0 && end >= source.size && source.arrayBuffer)
    return new Uint8Array(await source.arrayBuffer());
  const slice = source.slice(start, end);
  return 'arrayBuffer' in slice ? new Uint8Array(await slice.arrayBuffer()) : slice;
}

/** The whole lines of one stretch of a file. */
interface Lines {
  readonly lines: readonly string[];
  /** Bytes so far, once decompressed. */
  readonly size: number;
  /** Bytes of the file read so far. */
  readonly position: number;
}

/** The first slice is small, so that the first message is shown at once. */
const FIRST_SLICE = 1 << 16;
const LARGEST_SLICE = 1 << 21;
/** A file up to this size is not sliced. */
const SMALL_FILE = 1 << 19;
const BYTES_SNIFFED = 16;
const NEWLINE = 10;
const NO_BYTES: Bytes = new Uint8Array();

export const textOf = (bytes: Bytes): string =>
  new TextDecoder(getBOMEncoding(bytes) ?? undefined).decode(bytes);

/** Reads a file, or the one that a gzip file or a report holds, as lines without their line feeds. */
export async function* linesOf(blob: ByteSource, omit: (text: string) => void): AsyncGenerator<Lines> {
  if (blob.size > MAX_STREAM_BYTES) throw streamTooLarge();
  let position = 0;
  const nextSlice = async (): Promise<Bytes> => {
    if (position >= blob.size) return NO_BYTES;
    const length = blob.size <= SMALL_FILE ? blob.size : Math.min(FIRST_SLICE + position, LARGEST_SLICE);
    const slice = await bytesOf(blob, position, position + length);
    position += slice.length;
    return slice;
  };
  const first = await nextSlice();
  const report =
    /^\s*</.test(textOf(first.subarray(0, BYTES_SNIFFED))) &&
    dataInReport(textOf(await bytesOf(blob, 0, blob.size)));
  if (report) return yield* linesInReport(report);

  async function* slices(): AsyncGenerator<Bytes, undefined> {
    for (let slice = first; slice.length > 0;) {
      // It is fetched while this one is parsed, and dropped if this one is refused.
      const next = nextSlice();
      next.catch(() => undefined);
      yield slice;
      slice = await next;
    }
  }
  const gzipped = isGzip(first);
  const splitter = new LineSplitter();
  let [size, count] = [0, 0];
  try {
    for await (const chunk of gzipped ? gunzipped(slices()) : slices()) {
      if (size === 0) refuseBinary(chunk);
      size += chunk.length;
      if (size > MAX_STREAM_BYTES) throw streamTooLarge();
      const lines = splitter.push(chunk);
      checkCount('lines in a file', (count += lines.length));
      yield { lines, size, position };
    }
  } catch (error) {
    if (!gzipped || error instanceof Unreadable) throw error;
    const damage = `Its gzip data is damaged or cut off (${messageOf(error)}).`;
    if (size === 0) throw new Unreadable(damage);
    omit(`${damage} The first ${size} bytes were read.`);
  }
  yield { lines: [splitter.end()], size, position };
}

/** Whole or not at all: what is left of damaged data may read as something else. */
export async function* linesInReport(data: string): AsyncGenerator<Lines> {
  try {
    yield* linesOf(await decodeData(data), () => {
      throw damagedReport();
    });
  } catch (error) {
    throw error instanceof OverLimit ? error : damagedReport();
  }
}

function refuseBinary(start: Bytes): void {
  const kind = binaryKindOf(start);
  if (kind?.mayHoldTraces)
    throw new Unreadable(
      `This is ${kind.name}, not text. Open the JSON files that it holds, once they are taken out of it.`,
    );
  if (kind) throw new NotATrace(`This is ${kind.name}, not a trace.`);
}

const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * Decodes each line by itself and whole. One wide character would double the memory of all text decoded with it,
 * and Node's decoder is far slower once it has been asked to stream.
 */
class LineSplitter {
  #toUtf8?: (chunk?: Bytes) => Bytes;
  readonly #unfinished: Bytes[] = [];
  #unfinishedSize = 0;

  push(chunk: Bytes): string[] {
    if (this.#toUtf8) return this.#split(this.#toUtf8(chunk));
    const encoding = getBOMEncoding(chunk);
    this.#toUtf8 = converterFrom(encoding);
    return this.push(encoding === 'utf-8' ? chunk.subarray(3) : chunk);
  }

  end(): string {
    return this.#finish(this.#toUtf8?.() ?? NO_BYTES);
  }

  #split(bytes: Bytes): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1)
      lines.push(start > 0 && start === end ? '' : this.#finish(bytes.subarray(start, end)));
    this.#unfinished.push(bytes.subarray(start));
    this.#unfinishedSize += bytes.length - start;
    if (this.#unfinishedSize > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    return lines;
  }

  #finish(rest: Bytes): string {
    if (this.#unfinished.length === 0) return UTF8.decode(rest);
    this.#unfinishedSize = 0;
    return UTF8.decode(joinBytes([...this.#unfinished.splice(0), rest]));
  }
}

/** Without a chunk, it gives what is left of a character that was cut off. */
function converterFrom(encoding: string | null): (chunk?: Bytes) => Bytes {
  if (!encoding || encoding === 'utf-8') return (chunk = NO_BYTES) => chunk;
  const decoder = new TextDecoder(encoding);
  return (chunk) => new TextEncoder().encode(decoder.decode(chunk, { stream: chunk !== undefined }));
}
