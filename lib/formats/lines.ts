import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { messageOf } from '@/lib/protocol/failure';
import { binaryKindOf, chunksOf, isGzip, type Bytes } from './bytes';
import {
  documentTooLarge,
  MAX_DOCUMENT_BYTES,
  MAX_STREAM_BYTES,
  NotATrace,
  OverLimit,
  streamTooLarge,
  Unreadable,
} from './limits';
import { damagedReport, fileInReport } from './report';

/** As much of a `Blob` as the reader needs. */
export interface ByteSource {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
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
const BYTES_SNIFFED = 16;
const NEWLINE = 10;

const textOf = (bytes: ArrayBuffer): string =>
  new TextDecoder(getBOMEncoding(new Uint8Array(bytes)) ?? undefined).decode(bytes);

/** Reads a file, or the one that a gzip file or a report holds, as lines without their line feeds. */
export async function* linesOf(blob: ByteSource, omit: (text: string) => void): AsyncGenerator<Lines> {
  if (blob.size > MAX_STREAM_BYTES) throw streamTooLarge();
  const opening = await blob.slice(0, BYTES_SNIFFED).arrayBuffer();
  const held =
    /^\s*</.test(textOf(opening)) && fileInReport(textOf(await blob.slice(0, blob.size).arrayBuffer()));
  if (held) return yield* linesInReport(held);

  let position = 0;
  async function* slices(): AsyncGenerator<Bytes, undefined> {
    while (position < blob.size) {
      const length = Math.min(FIRST_SLICE + position, LARGEST_SLICE);
      const slice = new Uint8Array(await blob.slice(position, position + length).arrayBuffer());
      if (slice.length === 0) return;
      position += slice.length;
      yield slice;
    }
  }
  const gzipped = isGzip(new Uint8Array(opening));
  let splitter: LineSplitter | undefined;
  let size = 0;
  try {
    for await (const chunk of gzipped ? gunzipped(slices()) : slices()) {
      if (size === 0) refuseBinary(chunk);
      splitter ??= new LineSplitter(new TextDecoder(getBOMEncoding(chunk) ?? undefined));
      size += chunk.length;
      if (size > MAX_STREAM_BYTES) throw streamTooLarge();
      yield { lines: splitter.push(chunk), size, position };
    }
  } catch (error) {
    if (!gzipped || error instanceof Unreadable) throw error;
    const damage = `Its gzip data is damaged or cut off (${messageOf(error)}).`;
    if (size === 0) throw new Unreadable(damage);
    omit(`${damage} The first ${size} bytes were read.`);
  }
  yield { lines: [splitter?.end() ?? ''], size, position };
}

/** Whole or not at all: what is left of damaged data may read as something else. */
export async function* linesInReport(file: Bytes): AsyncGenerator<Lines> {
  try {
    yield* linesOf(new Blob([file]), () => {
      throw damagedReport();
    });
  } catch (error) {
    throw error instanceof OverLimit ? error : damagedReport();
  }
}

function gunzipped(slices: AsyncIterator<Bytes, undefined>): AsyncIterable<Bytes> {
  const packed = new ReadableStream<Bytes>({
    async pull(controller) {
      const { value } = await slices.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
  return chunksOf(packed.pipeThrough(new DecompressionStream('gzip')));
}

function refuseBinary(start: Bytes): void {
  const kind = binaryKindOf(start);
  if (kind?.mayHoldTraces)
    throw new Unreadable(
      `This is ${kind.name}, not text. Open the JSON files that it holds, once they are taken out of it.`,
    );
  if (kind) throw new NotATrace(`This is ${kind.name}, not a trace.`);
}

/** Decodes about a line at a time: one wide character would double the memory of all text decoded with it. */
class LineSplitter {
  #unfinished = '';
  /** For UTF-8 lines that lie whole in a chunk. Node's decoder is far slower once it has been asked to stream. */
  readonly #quick = new TextDecoder('utf-8', { ignoreBOM: true });

  constructor(readonly decoder: TextDecoder) {}

  push(chunk: Bytes): string[] {
    const lines: string[] = [];
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      if (start > 0 && end < chunk.length && this.decoder.encoding === 'utf-8') {
        lines.push(this.#quick.decode(chunk.subarray(start, end - 1)));
        continue;
      }
      const [rest = '', ...begun] = this.decoder
        .decode(chunk.subarray(start, end), { stream: true })
        .split('\n');
      this.#unfinished += rest;
      for (const next of begun) {
        lines.push(this.#unfinished);
        this.#unfinished = next;
      }
    }
    if (this.#unfinished.length > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    return lines;
  }

  end(): string {
    return this.#unfinished + this.decoder.decode();
  }
}
