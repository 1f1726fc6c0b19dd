import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFICIAL_API } from '@/lib/local-api/server';

const INLINE_SCRIPT = /<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs;
const CHARSET = '<meta charSet="utf-8"/>';

/** A static host sends no headers of ours, so each page carries its own policy, ahead of any script. */
function withSecurityPolicy(html: string): string {
  if (!html.includes(`<head>${CHARSET}`)) throw new Error('A page does not open as expected.');
  const hashes = [...html.matchAll(INLINE_SCRIPT)].map(
    ([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'wasm-unsafe-eval' ${hashes.join(' ')}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "worker-src 'self'",
    `connect-src 'self' ${OFFICIAL_API}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return html.replace(CHARSET, `${CHARSET}<meta http-equiv="Content-Security-Policy" content="${policy}"/>`);
}

execSync('next build', { stdio: 'inherit', env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' } });

for (const name of readdirSync('out', { recursive: true, encoding: 'utf8' })) {
  const path = join('out', name);
  if (name.endsWith('.html')) writeFileSync(path, withSecurityPolicy(readFileSync(path, 'utf8')));
}
