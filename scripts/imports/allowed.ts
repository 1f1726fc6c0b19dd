/** What a folder may import, apart from its own files. */
export interface Allowance {
  readonly folders: readonly string[];
  /** `node` stands for all of Node's own modules. */
  readonly packages?: readonly string[];
}

const SDK = '@anthropic-ai/sdk';

const BASE = ['lib/util', 'lib/messages', 'lib/protocol', 'lib/conversation'];
const CORE = [...BASE, 'lib/contract', 'lib/local-api'];
const ENGINE = [
  ...CORE,
  'lib/model',
  'lib/recording',
  'lib/simulator',
  'lib/authoring',
  'lib/tools',
  'lib/loop',
];
const FEATURES = [
  ...ENGINE,
  'lib/formats',
  'lib/experiments',
  'lib/suites',
  'lib/lessons',
  'lib/profile',
  'lib/traces',
  'lib/redaction',
];

/** From the bottom up. A folder that is not listed may import nothing. */
export const ALLOWED: Readonly<Record<string, Allowance>> = {
  'lib/util': { folders: [] },
  'lib/messages': { folders: ['lib/util'], packages: ['@nanostores/i18n', 'nanostores'] },
  'lib/protocol': {
    folders: ['lib/util', 'lib/messages'],
    packages: [SDK, '@cfworker/json-schema', '@eslint-community/regexpp', 'eventsource-parser'],
  },
  'lib/conversation': { folders: BASE, packages: ['diff'] },
  'lib/contract': { folders: BASE, packages: [SDK] },
  'lib/local-api': { folders: BASE },
  'lib/storage': { folders: BASE, packages: ['idb'] },
  'lib/attach': { folders: [...CORE, 'lib/storage'] },
  'lib/authoring': { folders: BASE, packages: ['jsonc-parser'] },
  'lib/model': { folders: CORE, packages: [SDK] },
  'lib/recording': { folders: [...CORE, 'lib/model'], packages: ['node'] },
  'lib/simulator': {
    folders: [...CORE, 'lib/model'],
    packages: ['@eslint-community/regexpp', 'json-schema-faker'],
  },
  'lib/tools': {
    folders: [...CORE, 'lib/authoring'],
    packages: [
      SDK,
      '@jitl/quickjs-wasmfile-release-sync',
      'json-schema-faker',
      'just-bash',
      'quickjs-emscripten-core',
    ],
  },
  'lib/loop': { folders: ENGINE },
  'lib/formats': {
    folders: ENGINE,
    packages: ['@exodus/bytes', '@lezer/python', 'acorn', 'js-yaml', 'shell-quote', 'zod'],
  },
  'lib/experiments': { folders: ENGINE },
  'lib/suites': {
    folders: [...ENGINE, 'lib/formats', 'lib/experiments', 'lib/storage'],
    packages: ['diff', 'idb', 'js-yaml', 'papaparse', 'zod'],
  },
  'lib/lessons': { folders: [...ENGINE, 'lib/formats', 'lib/suites', 'lib/redaction'], packages: ['node'] },
  'lib/profile': { folders: BASE },
  'lib/traces': { folders: [...ENGINE, 'lib/formats', 'lib/profile'] },
  'lib/redaction': { folders: [...BASE, 'lib/formats'], packages: ['zod'] },
  'lib/platform': { folders: [...FEATURES, 'lib/storage'], packages: ['node', 'comlink', 'tsx'] },
  'lib/server': {
    folders: [...FEATURES, 'lib/platform', 'package.json'],
    packages: [
      'node',
      SDK,
      '@hono/node-server',
      '@modelcontextprotocol/client',
      'ai',
      'cross-spawn',
      'hono',
      'jsonc-parser',
      'http-proxy-agent',
      'https-proxy-agent',
      'playwright-core',
      'proxy-from-env',
      'tsx',
      'zod',
    ],
  },
  'lib/cli': {
    folders: [...FEATURES, 'lib/platform', 'lib/server', 'package.json'],
    packages: ['node', 'cross-spawn', 'open'],
  },
  'lib/store': {
    folders: [...FEATURES, 'lib/platform', 'lib/storage', 'lib/attach'],
    packages: ['eventsource-parser', 'react', 'zustand'],
  },
  components: {
    folders: [...FEATURES, 'lib/attach', 'lib/store'],
    packages: [
      '@radix-ui/react-tabs',
      '@tanstack/react-virtual',
      'ajv',
      'clsx',
      'cmdk',
      'd3-scale',
      'diff',
      'jsonc-parser',
      'lucide-react',
      'marked',
      'monaco-editor',
      'next',
      'react',
      'react-dom',
      'zustand',
    ],
  },
  app: {
    folders: ['components', 'lib/store', 'lib/lessons'],
    packages: ['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono', 'next', 'react'],
  },
};
