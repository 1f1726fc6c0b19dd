import { joinBytes, type Bytes } from '../bytes';

const CHARACTERS_PER_BATCH = 250_000;

/** Compresses a text while it is being written. It stops as soon as it has more than `most` bytes. */
export async function gzip(parts: Iterable<string>, most = Infinity): Promise<Bytes> {
  const batches = batchesOf(parts);
  const text = new ReadableStream<BufferSource>({
    pull(controller) {
      const { done, value } = batches.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  const chunks: Bytes[] = [];
  const packed = text.pipeThrough(new CompressionStream('gzip')).getReader();
  for (let size = 0; size <= most;) {
    const { done, value } = await packed.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  await packed.cancel();
  return joinBytes(chunks);
}

export function* batchesOf(parts: Iterable<string>): Generator<string, void> {
  let batch = '';
  for (const part of parts) {
    if ((batch += part).length < CHARACTERS_PER_BATCH) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}

/** For a few kilobytes at a time. */
export const toBase64 = (bytes: Uint8Array): string =>
  // Spreading them would take five times as long.
  btoa(Reflect.apply(String.fromCharCode, undefined, bytes) as string);
