import { expect, test } from 'vitest';
import { ALLOWED } from './allowed';
import { importFaults } from './rules';

const faultsOf = (sources) => importFaults(new Map(Object.entries<string>(sources)), ALLOWED);

test.each([
  ['lib/protocol/a.ts', "import { x } from '../store/x';", 'lib/protocol may not import lib/store'],
  ['lib/protocol/a.ts', "export * from '@/lib/util/../store/x';", 'lib/protocol may not import lib/store'],
  ['lib/model/a.ts', "import type { X } from '@/lib/loop/x';", 'lib/model may not import lib/loop'],
  ['lib/model/a.ts', "void import('@/lib/loop/x');", 'lib/model may not import lib/loop'],
  ['lib/brand-new/a.ts', "import { use } from 'react';", 'lib/brand-new may not import react'],
  ['components/ui/A.tsx', "import { readFile } from 'fs/promises';", 'components may not import node'],
])('%s: %s is refused', (path, text, fault) => {
  expect(faultsOf({ [path]: text })).toEqual([expect.stringContaining(fault)]);
});

test('allows what is listed, and takes no text in a string for an import', () => {
  const text = "import { x } from '@/lib/protocol/x'; import './b'; const code = `import 'react';`;";
  expect(faultsOf({ 'lib/loop/a.ts': text })).toEqual([]);
});

test('finds a cycle of files, though one side imports only a type', () => {
  const sources = {
    'lib/loop/a.ts': "import './b';",
    'lib/loop/b/index.ts': "import type { A } from '../a';",
  };
  expect(faultsOf(sources)).toEqual([
    'These import each other: lib/loop/a.ts → lib/loop/b/index.ts → lib/loop/a.ts.',
  ]);
});

test('finds a cycle of folders whose files make none', () => {
  const sources = {
    'components/a/One.tsx': "import '../b/Two';",
    'components/b/Three.tsx': "import '../a/Four';",
  };
  expect(faultsOf(sources)).toEqual(['These import each other: components/a → components/b → components/a.']);
});
