import { messageOf } from '@/lib/protocol/failure';
import { chunksOf, isGzip, type Bytes } from './bytes';
import { documentTooLarge, MAX_DOCUMENT_BYTES, MAX_STREAM_BYTES, streamTooLarge, Unreadable } from './limits';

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
const NEWLINE = 10;

/** Reads a file, gzipped or not, as lines without their line feeds. */
export async function* linesOf(blob: Blob, note: (text: string) => void): AsyncGenerator<Lines> {
  if (blob.size > MAX_STREAM_BYTES) throw streamTooLarge();
  let position = 0;
  const slices = new ReadableStream<Bytes>({
    async pull(controller) {
      const length = Math.min(FIRST_SLICE + position, LARGEST_SLICE);
      const slice = new Uint8Array(await blob.slice(position, position + length).arrayBuffer());
      position += slice.length;
      if (slice.length > 0) controller.enqueue(slice);
      else controller.close();
    },
  });
  const gzipped = isGzip(new Uint8Array(await blob.slice(0, 2).arrayBuffer()));
  const splitter = new LineSplitter();
  let size = 0;
  try {
    for await (const chunk of chunksOf(
      gzipped ? slices.pipeThrough(new DecompressionStream('gzip')) : slices,
    )) {
      size += chunk.length;
      if (size > MAX_STREAM_BYTES) throw streamTooLarge();
      yield { lines: splitter.push(chunk), size, position };
    }
  } catch (error) {
    if (!gzipped || error instanceof Unreadable) throw error;
    const damage = `Its gzip data is damaged or cut off (${messageOf(error)}).`;
    if (size === 0) throw new Unreadable(damage);
    note(`${damage} The first ${size} bytes were read.`);
  }
  yield { lines: [splitter.end()], size, position };
}

/** Decodes a line at a time: one wide character would double the memory of all text decoded with it. */
class LineSplitter {
  readonly #decoder = new TextDecoder();
  #unfinished = '';
  #unfinishedBytes = 0;

  push(chunk: Bytes): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      lines.push(this.end(chunk.subarray(start, end)));
      start = end + 1;
    }
    this.#unfinishedBytes += chunk.length - start;
    if (this.#unfinishedBytes > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    this.#unfinished += this.#decoder.decode(chunk.subarray(start), { stream: true });
    return lines;
  }

  end(last?: Bytes): string {
    const line = this.#unfinished + this.#decoder.decode(last);
    this.#unfinished = '';
    this.#unfinishedBytes = 0;
    return line;
  }
}
