import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFICIAL_API } from '@/lib/local-api/server';
import { commandSources, noticesFor, pageSources } from './notices';

const INLINE_SCRIPT = /<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs;
const MAP_COMMENT = /\/[/*]# sourceMappingURL=\S+?\.map(?: ?\*\/)?\s*$/;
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

/** Has Chromium compile a whole script on another thread as it arrives, and not each function when it is first called. */
const COMPILE_AHEAD = '//# allFunctionsCalledOnLoad\n';

execSync('next build', { stdio: 'inherit', env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' } });

const files = readdirSync('out', { recursive: true, encoding: 'utf8' }).map((name) => join('out', name));
const maps = files.filter((path) => path.endsWith('.map'));
const notices = noticesFor([...pageSources(maps), ...(await commandSources())]);
mkdirSync('public', { recursive: true });
for (const folder of ['public', 'out']) writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), notices);

for (const path of files) {
  const rewrite = (change: (text: string) => string): void =>
    writeFileSync(path, change(readFileSync(path, 'utf8')));
  if (path.endsWith('.html')) rewrite(withSecurityPolicy);
  if (path.endsWith('.js')) rewrite((code) => COMPILE_AHEAD + code);
  if (/\.(js|css)$/.test(path)) rewrite((code) => code.replace(MAP_COMMENT, ''));
}
for (const path of maps) rmSync(path);
