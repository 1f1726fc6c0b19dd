import type { Keys } from '@/lib/protocol/credentials';
import { proxyFor } from './proxy';

/** The one upstream, and what Loopstep's own requests to it carry. An attached program is lent none of it. */
export interface ApiAccess {
  /** With no slash at its end. */
  readonly upstream: string;
  readonly apiKey?: string;
  /** Used where there is no `apiKey`, as the SDK does. */
  readonly authToken?: string;
  /** By lower-case name. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** These say what is asked, not who asks, and the API's errors have to be able to name them. */
const NO_SECRET = /^(anthropic-(beta|version)|accept|content-type)$/;

export const holdsKey = (headers: Readonly<Record<string, unknown>> = {}): boolean =>
  Boolean(headers.authorization || headers['x-api-key']);

export const hasKey = ({ apiKey, authToken, headers }: ApiAccess): boolean =>
  Boolean(apiKey || authToken) || holdsKey(headers);

/** All that must be taken out of whatever comes back. */
export function keysOf({ upstream, apiKey, authToken, headers = {} }: ApiAccess): Keys {
  const values = Object.entries(headers).flatMap(([name, value]) =>
    NO_SECRET.test(name) ? [] : value.replace(/^(Bearer|Basic) +/i, ''),
  );
  return [apiKey, authToken, ...values, ...(proxyFor(upstream)?.keys ?? [])];
}
