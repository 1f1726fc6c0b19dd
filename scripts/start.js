import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { installIfStale, run } from './shell.js';

const SOURCES = ['app', 'components', 'lib', 'next.config.js', 'tailwind.config.ts', 'package-lock.json'];
const PRODUCTS = ['out/index.html', 'bin/dist/main.js'];

function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const inside = stats?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...inside);
}

const isOutOfDate = () => Math.max(...SOURCES.map(lastChange)) > Math.min(...PRODUCTS.map(lastChange));
const isForSubPath = () => !readFileSync('out/index.html', 'utf8').includes('"/_next/');

installIfStale();
if (isOutOfDate() || isForSubPath()) run('npm run build');

// npm moves to the package's root, but FILE is relative to where it was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../bin/loopstep.js');
