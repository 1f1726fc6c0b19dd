// What the page and the local server agree on.
import type { PriceList } from '@/lib/protocol/prices';

/** The launch token arrives as `#token=…` in the printed URL, and goes in this header on every `/api/*` call. */
export const TOKEN_HEADER = 'x-loopstep-token';

export const INFO_PATH = '/api/session';
/** `/api/files/N` holds the bytes of the Nth of `ServerInfo.files`, or with `?bytes=` only its start. */
export const FILES_PATH = '/api/files';
/** The SDK's base URL for requests that go through the relay. */
export const RELAY_PATH = '/api/relay';

export interface ServerInfo {
  readonly upstream: string;
  /** Whether the relay has a key of its own to add. */
  readonly hasKey: boolean;
  /** From `LOOPSTEP_PRICES`. */
  readonly prices: PriceList;
  /** What the command line named, a folder's files included. */
  readonly files: readonly string[];
  /** For each file in a named folder that was left out of `files`, a sentence that names it and says why. */
  readonly unopened: readonly string[];
}

export const OFFICIAL_API = 'https://api.anthropic.com';
