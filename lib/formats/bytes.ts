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
  const text = String.fromCharCode(...bytes.subarray(0, 265));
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
  for await (const chunk of chunksOf(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')),
  )) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw documentTooLarge();
    chunks.push(chunk);
  }
  return joinBytes(chunks);
}

/** Safari's streams are not iterable. */
export async function* chunksOf<Chunk>(stream: ReadableStream<Chunk>): AsyncGenerator<Chunk> {
  const reader = stream.getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    await reader.cancel();
  }
}
