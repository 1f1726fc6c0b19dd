import { expose } from 'comlink';
import { streamConversations, type Input } from '@/lib/formats/stream';
import { pack, type Packed } from '@/lib/protocol/json';
import { parcelsOf, type Parcel } from './import-parcels';

async function* read(inputs: readonly Input[]): AsyncGenerator<Parcel, undefined> {
  for await (const batch of streamConversations(inputs)) yield* parcelsOf(batch);
}

let parcels: AsyncGenerator<Parcel, undefined> | undefined;

/** Begins on `inputs` where they are given. Gives `undefined` after the last parcel. */
async function nextParcel(inputs?: readonly Input[]): Promise<Packed<Parcel> | undefined> {
  if (inputs || !parcels) parcels = read(inputs ?? []);
  const { value } = await parcels.next();
  return value && pack(value);
}

export type NextParcel = typeof nextParcel;

expose(nextParcel);
