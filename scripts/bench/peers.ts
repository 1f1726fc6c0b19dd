import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The programs that Loopstep is measured against. Only a benchmark needs them, so they are not dependencies. */
export const PEERS = { ccusage: 'ccusage@20.0.24', 'claude-replay': 'claude-replay@0.9.0' } as const;

const CACHE = resolve('node_modules/.cache/loopstep-peers');

/** Fetches a peer from the npm registry the first time, and gives the `node_modules` that holds it. */
export function installPeer(name: keyof typeof PEERS): string {
  const folder = join(CACHE, PEERS[name]);
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true });
    const unfinished = mkdtempSync(`${folder}-`);
    execSync(`npm install --prefix . --no-save --ignore-scripts ${PEERS[name]}`, { cwd: unfinished });
    renameSync(unfinished, folder);
  }
  return join(folder, 'node_modules');
}
