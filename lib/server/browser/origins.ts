import { EventEmitter } from 'node:events';
import { PRACTICE_ORIGIN, type OriginLists } from '@/lib/local-api/remote-tools';

const MAX_REFUSED = 20;

/** An address as people and models write it: the scheme may be left out. */
export function webAddress(text: string): URL {
  const address = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(\/|$))/i.test(address);
  const isLocal = /^(localhost|practice\.test|[\d.]+|\[.*\])(:|\/|$)/i.test(address);
  const full = hasScheme ? address : `${isLocal ? 'http' : 'https'}://${address}`;
  if (!URL.canParse(full) || !/^https?:/i.test(full))
    throw new Error(`${text} is not an http or https address.`);
  return new URL(full);
}

export const portOf = ({ port, protocol }: URL): number => Number(port || (protocol === 'https:' ? 443 : 80));

export const refusalOf = (origin: string): string =>
  `${origin} is not an allowed origin. The browser reaches only ${PRACTICE_ORIGIN} and the origins that the user has allowed in Loopstep.`;

/** What Chromium may reach beyond the practice site. Emits `revoked` when an origin is taken away. */
export class AllowedOrigins extends EventEmitter {
  readonly #origins = new Set<string>();
  readonly #refused = new Set<string>();

  lists(): OriginLists {
    return { allowed: [...this.#origins], refused: [...this.#refused].filter((origin) => !this.has(origin)) };
  }

  has(origin: string): boolean {
    return this.#origins.has(origin);
  }

  /** Remembers what it refuses, so that the user can see what a site still needs. */
  admits({ origin, protocol }: URL): boolean {
    if (origin === PRACTICE_ORIGIN || this.has(origin)) return true;
    if (protocol.startsWith('http')) this.#refused.add(origin);
    if (this.#refused.size > MAX_REFUSED) this.#refused.delete([...this.#refused][0] ?? '');
    return false;
  }

  /** Any name can be made to resolve to this machine, so Loopstep's port is refused whatever the host. */
  allow(address: string, ownPort: number): void {
    const url = webAddress(address);
    if (url.hostname.includes('*')) throw new Error('Name one origin at a time, without a wildcard.');
    if (portOf(url) === ownPort)
      throw new Error(`Port ${ownPort} is Loopstep's own, and is never reachable.`);
    if (url.origin !== PRACTICE_ORIGIN) this.#origins.add(url.origin);
  }

  revoke(origin: string): void {
    if (this.#origins.delete(origin)) this.emit('revoked');
  }
}
