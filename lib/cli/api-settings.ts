import { OFFICIAL_API } from '@/lib/local-api/server';
import type { ModelSource } from '@/lib/model/source';
import { fitsHeader } from '@/lib/protocol/credentials';
import { hasKey, keysOf, type ApiAccess } from '@/lib/server/access';
import { upstreamFetch } from '@/lib/server/upstream';
import { UsageError } from './command';

/** Reads the variables that the SDK reads. */
export function apiAccessFrom(upstreamFlag?: string): ApiAccess {
  return {
    upstream: upstreamFrom(upstreamFlag),
    apiKey: keyIn('ANTHROPIC_API_KEY'),
    authToken: keyIn('ANTHROPIC_AUTH_TOKEN'),
    headers: customHeaders(),
  };
}

/** The API as a command's model source. */
export function apiSourceFromEnvironment(): ModelSource {
  const access = apiAccessFrom();
  if (!hasKey(access))
    throw new UsageError('The API needs a key in ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN.');
  const { upstream, apiKey, authToken, headers } = access;
  return {
    kind: 'api',
    baseUrl: upstream,
    fetch: upstreamFetch(upstream),
    apiKey: apiKey ?? authToken,
    headers,
    otherKeys: keysOf(access),
  };
}

/** The flag, else `ANTHROPIC_BASE_URL`, else the official API; with no slash at its end. */
function upstreamFrom(flag?: string): string {
  const address = flag ?? (process.env.ANTHROPIC_BASE_URL || OFFICIAL_API);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    const setting = flag === undefined ? 'ANTHROPIC_BASE_URL' : '--upstream';
    throw new UsageError(`${setting} must be an http or https URL with no password, query or fragment.`);
  }
  return url.href.replace(/\/+$/, '');
}

// No message below quotes a value, since any of them may be a key.

function keyIn(variable: string): string | undefined {
  const key = process.env[variable]?.trim() || undefined;
  if (key && !fitsHeader(key))
    throw new UsageError(`${variable} holds a character that no header can carry.`);
  return key;
}

function customHeaders(): Record<string, string> {
  const lines = (process.env.ANTHROPIC_CUSTOM_HEADERS ?? '').split('\n');
  const headers = lines.flatMap((line, index): [string, string][] => {
    if (!line.trim()) return [];
    const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+)\s*:\s*(.*)$/.exec(line.trim()) ?? [];
    if (name && fitsHeader(value)) return [[name.toLowerCase(), value]];
    throw new UsageError(
      `Line ${index + 1} of ANTHROPIC_CUSTOM_HEADERS is not a header of the form Name: value.`,
    );
  });
  return Object.fromEntries(headers);
}
