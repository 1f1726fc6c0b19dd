// The scripts that run before anything is installed are plain JavaScript, and import only Node's modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** Runs a command with its output on standard error, and ends this process if it fails. */
export function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const packagesIn = (lockfile) => (existsSync(lockfile) ? JSON.parse(readFileSync(lockfile)).packages : {});

export function installIfStale() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const stale = Object.entries(packagesIn('package-lock.json')).some(
    ([path, { version, optional }]) => path && !optional && installed[path]?.version !== version,
  );
  // During `npm install --global` from git, npm would otherwise pass its own settings down.
  if (stale) run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
}
