import { documentTooLarge, MAX_DOCUMENT_BYTES } from './limits';

export type Bytes = Uint8Array<ArrayBuffer>;

export const isGzip = (start: Bytes): boolean => start[0] === 0x1f && start[1] === 0x8b;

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
