import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { CLI_BUNDLE } from './cli-bundle';

rmSync(CLI_BUNDLE.outdir, { recursive: true, force: true });
await build(CLI_BUNDLE);
