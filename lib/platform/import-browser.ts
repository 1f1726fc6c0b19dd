import { wrap } from 'comlink';
import type { Input } from '@/lib/formats/stream';
import { unpack, type Packed } from '@/lib/protocol/json';
import { browserThread } from './browser-thread';
import type { Parcel } from './import-parcels';
import type { NextParcel } from './import.worker';
import type { Thread } from './killable';

/** The first parcel comes alone, so that nothing holds up its showing. Then the worker keeps this far ahead of the page. */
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

export interface Importer {
  /** One set of files at a time. */
  readonly read: (inputs: readonly Input[]) => AsyncGenerator<Parcel>;
  /** Ends the worker, which frees all that it held. */
  readonly end: () => void;
}

/** Reads files off the main thread, in a worker that ends with the reading. */
export async function* importInWorker(inputs: readonly Input[], signal: AbortSignal): AsyncGenerator<Parcel> {
  const { read, end } = startImporter(signal);
  try {
    yield* read(inputs);
  } finally {
    end();
  }
}

/** For many traces, each of which takes less time to read than a worker does to start. */
export function startImporter(signal: AbortSignal): Importer {
  const thread = prepareImport();
  spare = undefined;
  const nextParcel = wrap<NextParcel>(thread.endpoint);
  const crash = new AbortController();
  thread.crashed.catch((error: unknown) => crash.abort(error));
  const ended = AbortSignal.any([signal, crash.signal]);
  async function* read(inputs: readonly Input[]): AsyncGenerator<Parcel> {
    ended.throwIfAborted();
    // Anew for each reading, since a promise keeps every parcel that has raced it.
    const failed = new Promise<never>((_resolve, reject) => (ended.onabort = () => reject(ended.reason)));
    const ask = (files?: readonly Input[]): Promise<Packed<Parcel> | undefined> => {
      const arriving = Promise.race([failed, nextParcel(files)]);
      // Those asked for ahead are dropped when an earlier one fails.
      arriving.catch(() => undefined);
      return arriving;
    };
    const asked = [ask(inputs)];
    for (let parcel = await asked.shift(); parcel; parcel = await asked.shift()) {
      signal.throwIfAborted();
      yield unpack(parcel);
      while (asked.length < PARCELS_AHEAD) asked.push(ask());
    }
  }
  return { read, end: () => thread.terminate() };
}
