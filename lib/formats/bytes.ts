import { documentTooLarge, MAX_DOCUMENT_BYTES } from './limits';

export type Bytes = Uint8Array<ArrayBuffer>;

export const isGzip = (start: Bytes): boolean => start[0] === 0x1f && start[1] === 0x8b;

interface BinaryKind {
  readonly name: string;
  /** Matches the first bytes, a character for each. */
  readonly start: RegExp;
  readonly mayHoldTraces?: boolean;
}

/* oxlint-disable no-control-regex */
const BINARY_KINDS: readonly BinaryKind[] = [
  { name: 'a zip archive', start: /^PK(?:\x03\x04|\x05\x06)/, mayHoldTraces: true },
  { name: 'a tar archive', start: /^.{257}ustar(?: {2})?\0/s, mayHoldTraces: true },
  {
    name: 'a Zstandard, xz or bzip2 archive',
    start: /^(?:\(\xb5\/\xfd|\xfd7zXZ|BZh[0-?]1AY)/,
    mayHoldTraces: true,
  },
  { name: 'a SQLite database', start: /^SQLite format 3\0/, mayHoldTraces: true },
  { name: 'a Parquet file', start: /^PAR1\x15/, mayHoldTraces: true },
  { name: 'a PNG image', start: /^\x89PNG/ },
  { name: 'a JPEG image', start: /^\xff\xd8\xff/ },
  { name: 'a GIF image', start: /^GIF8[79]a/ },
  { name: 'a WebP image', start: /^RIFF.{4}WEBP/s },
  { name: 'a PDF', start: /^%PDF-/ },
];

export function binaryKindOf(bytes: Bytes): BinaryKind | undefined {
  const text = Reflect.apply(String.fromCharCode, null, bytes.subarray(0, 265)) as string;
  return BINARY_KINDS.find(({ start }) => start.test(text));
}

export function joinBytes(parts: readonly Bytes[]): Bytes {
  const whole = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** Stops at the size of a document, since a small body can unpack to gigabytes. */
export async function gunzip(bytes: Bytes): Promise<Bytes> {
  const chunks: Bytes[] = [];
  let size = 0;
  for await (const chunk of gunzipped([bytes])) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    chunks.push(chunk);
  }
  return joinBytes(chunks);
}

/** A browser unpacks all that it is given at once, which may be a thousand times as much. */
const PACKED_PIECE = 1 << 16;

export async function* gunzipped(slices: AsyncIterable<Bytes> | Iterable<Bytes>): AsyncGenerator<Bytes> {
  const pieces = (async function* (): AsyncGenerator<Bytes, undefined> {
    for await (const slice of slices)
      for (let at = 0; at < slice.length; at += PACKED_PIECE) yield slice.subarray(at, at + PACKED_PIECE);
  })();
  const packed = new ReadableStream<Bytes>({
    async pull(controller) {
      const { value } = await pieces.next();
      if (value) controller.enqueue(value);
      else controller.close();
    },
  });
  // Safari's streams are not iterable.
  const reader = packed.pipeThrough(new DecompressionStream('gzip')).getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    await reader.cancel();
  }
}
