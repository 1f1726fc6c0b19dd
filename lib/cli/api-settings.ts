import { OFFICIAL_API } from '@/lib/local-api/server';
import { UsageError } from './command';

/** The flag, else `ANTHROPIC_BASE_URL`, else the official API; with no slash at its end. */
export function upstreamFrom(flag?: string): string {
  const address = flag ?? (process.env.ANTHROPIC_BASE_URL || OFFICIAL_API);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    const setting = flag === undefined ? 'ANTHROPIC_BASE_URL' : '--upstream';
    throw new UsageError(`${setting} must be an http or https URL with no password, query or fragment.`);
  }
  return url.href.replace(/\/+$/, '');
}

export function apiKeyFromEnvironment(): string | undefined {
  return process.env.ANTHROPIC_API_KEY?.trim() || undefined;
}
