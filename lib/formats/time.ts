import { asString, type Json } from '@/lib/protocol/json';

const EPOCH_SECONDS_BELOW = 1e11;

/** Milliseconds since the epoch, from a date or from a count of seconds or milliseconds. */
export function timeOf(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return Math.round(value < EPOCH_SECONDS_BELOW ? value * 1000 : value);
  return Date.parse(asString(value)) || undefined;
}
