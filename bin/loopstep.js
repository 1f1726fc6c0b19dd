#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('dist/main.js', import.meta.url);

if (existsSync(main)) await import(main.href);
else {
  console.error(
    'Loopstep is not built. In a clone, run `npm start`; else install it without --ignore-scripts.',
  );
  process.exitCode = 2;
}
