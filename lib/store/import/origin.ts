import type { Input } from '@/lib/formats/stream';
import type { Origin } from '@/lib/storage/database';
import type { Listed } from '@/lib/storage/library';
import { fileNameOf } from '@/lib/util/file-name';
import { useLocalServer } from '../local-server';
import { library } from '../saving';

// A command is run again and again on one file, so a conversation that was read from a named file is known again by
// that file's bytes. A file that is dropped or chosen on the page is always read afresh.

/** The browser digests only what is in memory, and does not pause while it does. */
const BYTES_PER_DIGEST = 1 << 22;

export function areNamed([first]: readonly Pick<Input, 'name'>[]): boolean {
  const server = useLocalServer.getState();
  return first !== undefined && server.status === 'connected' && server.info.files.includes(first.name);
}

const sizeOf = (inputs: readonly Input[]): number => inputs.reduce((sum, { blob }) => sum + blob.size, 0);

async function sha256(bytes: BufferSource): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', bytes);
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

/** The names count, since they make titles and pair files. Their folders depend on where the command was run. */
async function digestOf(inputs: readonly Input[]): Promise<string> {
  const parts: string[] = [];
  for (const { name, blob } of inputs) {
    parts.push(fileNameOf(name));
    for (let start = 0; start < blob.size; start += BYTES_PER_DIGEST) {
      // To make a slice takes longer than to digest a small file.
      const part = blob.size > BYTES_PER_DIGEST ? blob.slice(start, start + BYTES_PER_DIGEST) : blob;
      parts.push(await sha256(await part.arrayBuffer()));
    }
  }
  return sha256(new TextEncoder().encode(JSON.stringify(parts)));
}

/** Call it before the conversations are first saved. `ids` are by their places among those of the files. */
export function noteOrigin(
  inputs: readonly Input[],
  ids: ReadonlyMap<number, string>,
  isAlone: boolean,
): void {
  if (!areNamed(inputs)) return;
  const [bytes, digesting] = [sizeOf(inputs), digestOf(inputs)];
  for (const [index, id] of ids) {
    const origin = digesting.then((digest): Origin => ({ bytes, digest, index, isAlone }));
    library.setOrigin(id, origin);
  }
}

export type Known = Listed & { readonly origin: Origin };

/** By its place in these files, the conversation last worked on that was read from them as they now are. */
export async function savedFrom(
  inputs: readonly Input[],
  listed?: readonly Listed[],
): Promise<Map<number, Known>> {
  if (!areNamed(inputs)) return new Map();
  const bytes = sizeOf(inputs);
  // Where the library cannot be read, the file still can.
  const alike = (listed ?? (await library.list().catch(() => []))).filter(
    (saved): saved is Known => saved.origin?.bytes === bytes && !saved.deletedAt,
  );
  // Most new files are told by their size, and need not wait for a digest.
  const digest = alike.length > 0 && (await digestOf(inputs));
  const same = alike.filter(({ origin }) => origin.digest === digest);
  return new Map(same.toReversed().map((saved) => [saved.origin.index, saved]));
}
