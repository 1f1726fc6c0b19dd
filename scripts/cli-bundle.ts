import { readdirSync } from 'node:fs';
import type { BuildOptions } from 'esbuild';

const workers = readdirSync('lib', { recursive: true, encoding: 'utf8' }).filter((path) =>
  path.endsWith('.node-worker.ts'),
);

export const CLI_BUNDLE = {
  // Everything lands in one folder, so any chunk finds a worker or the WASM beside its own `import.meta.url`.
  entryPoints: [
    'lib/cli/main.ts',
    'lib/server/module/module-host.ts',
    ...workers.map((path) => `lib/${path}`),
    'node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm',
  ],
  outdir: 'bin/dist',
  entryNames: '[name]',
  loader: { '.wasm': 'copy' },
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['module', 'main'],
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  external: ['playwright-core', 'tsx'],
  // Bundled CommonJS packages still `require` Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
} satisfies BuildOptions;
