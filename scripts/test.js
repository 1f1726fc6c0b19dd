import { installIfStale, run } from './shell.js';

// No test may find a real key or upstream.
for (const name of Object.keys(process.env)) if (name.startsWith('ANTHROPIC_')) delete process.env[name];

installIfStale();
run('tsx scripts/install-browsers.ts');
for (const script of ['lint', 'typecheck', 'build', 'test:unit', 'test:e2e']) run(`npm run ${script}`);
