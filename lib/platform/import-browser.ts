import { wrap } from 'comlink';
import type { Input } from '@/lib/formats/stream';
import { unpack, type Packed } from '@/lib/protocol/json';
import { browserThread } from './browser-thread';
import type { Parcel } from './import-parcels';
import type { NextParcel } from './import.worker';
import type { Thread } from './killable';

/** The worker keeps this far ahead of the page, so that it reads on while the page draws the first messages. */
const PARCELS_AHEAD = 12;

let spare: Thread | undefined;

/** Starts the next import's worker while the user is still choosing a file. */
export function prepareImport(): Thread {
  if (spare) return spare;
  const thread = browserThread(
    new Worker(new URL('./import.worker.ts', import.meta.url), { type: 'module' }),
  );
  thread.crashed.catch(() => (spare = undefined));
  return (spare = thread);
}

/** Reads files off the main thread. The worker ends with the reading, which frees all that it held. */
export async function* importInWorker(inputs: readonly Input[], signal: AbortSignal): AsyncGenerator<Parcel> {
  const thread = prepareImport();
  spare = undefined;
  const nextParcel = wrap<NextParcel>(thread.endpoint);
  const cancelled = new Promise<never>((_resolve, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  const ask = (files?: readonly Input[]): Promise<Packed<Parcel> | undefined> => {
    const arriving = Promise.race([cancelled, nextParcel(files), thread.crashed]);
    // Those asked for ahead are dropped when an earlier one fails.
    arriving.catch(() => undefined);
    return arriving;
  };
  try {
    const asked = [ask(inputs), ...Array.from({ length: PARCELS_AHEAD }, () => ask())];
    for (let parcel = await asked.shift(); parcel; parcel = await asked.shift()) {
      signal.throwIfAborted();
      asked.push(ask());
      yield unpack(parcel);
    }
  } finally {
    thread.terminate();
  }
}
