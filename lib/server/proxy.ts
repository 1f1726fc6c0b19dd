import type { Agent } from 'node:http';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { LOOPBACK_HOST } from './guards';

export interface Proxy {
  /** Without its password, and so fit to show. */
  readonly origin: string;
  readonly agent: Agent;
  /** Its password, in each form that an error page might quote. */
  readonly keys: readonly string[];
}

/** What `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY` say of an upstream. Throws for one that cannot be used. */
export function proxyFor(upstream: string): Proxy | undefined {
  const address = getProxyForUrl(upstream);
  if (!address) return undefined;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // Another machine's loopback is not ours, and its proxy would be handed the key for nothing.
  if (LOOPBACK_HOST.test(new URL(upstream).host) && !LOOPBACK_HOST.test(url?.host ?? '')) return undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error(
      `The proxy for ${upstream} must be an http or https URL. Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY, or list the host in NO_PROXY.`,
    );
  }
  if (/%(?![\da-f]{2})/i.test(url.href)) throw new Error("Write each % in the proxy's login as %25.");
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  return {
    origin: url.origin,
    agent: upstream.startsWith('https:') ? new HttpsProxyAgent(url) : new HttpProxyAgent(url),
    keys: [decodeURIComponent(url.password), Buffer.from(login).toString('base64')],
  };
}
