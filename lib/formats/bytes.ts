import { documentTooLarge, MAX_DOCUMENT_BYTES } from './limits';

export type Bytes = Uint8Array<ArrayBuffer>;

export const isGzip = (start: Bytes): boolean => start[0] === 0x1f && start[1] === 0x8b;

interface BinaryKind {
  readonly name: string;
  /** Matches the first bytes, in hexadecimal. */
  readonly start: RegExp;
  readonly mayHoldTraces?: boolean;
}

const BINARY_KINDS: readonly BinaryKind[] = [
  { name: 'a zip archive', start: /^504b0(?:304|506)/, mayHoldTraces: true },
  { name: 'a tar archive', start: /^.{514}7573746172(?:00|202000)/, mayHoldTraces: true },
  {
    name: 'a Zstandard, xz or bzip2 archive',
    start: /^(?:28b52ffd|fd377a585a|425a683.314159)/,
    mayHoldTraces: true,
  },
  { name: 'a SQLite database', start: /^53514c69746520666f726d6174203300/, mayHoldTraces: true },
  { name: 'a Parquet file', start: /^5041523115/, mayHoldTraces: true },
  { name: 'a PNG image', start: /^89504e47/ },
  { name: 'a JPEG image', start: /^ffd8ff/ },
  { name: 'a GIF image', start: /^474946383[79]61/ },
  { name: 'a WebP image', start: /^52494646.{8}57454250/ },
  { name: 'a PDF', start: /^255044462d/ },
];

export function binaryKindOf(bytes: Bytes): BinaryKind | undefined {
  const hex = Array.from(bytes.subarray(0, 265), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return BINARY_KINDS.find(({ start }) => start.test(hex));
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
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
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
