// Installs the last commit in each way that the docs give, outside the checkout, and uses what was installed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { startStub } from '@/e2e/support/server-stub';
import { name, version } from '@/package.json';

const SUB_PATH = '/tools/loopstep';

/** One each for a font, Monaco's own list, the WASM, a copy inside Next.js, and the command alone. */
const NOTICES = [
  'SIL OPEN FONT LICENSE',
  'ThirdPartyNotices.txt',
  'Fabrice Bellard',
  'compiled/react/LICENSE',
  '@hono/node-server',
];

/** It ends in a waiting call to bash, which needs the bundled worker. */
const REQUEST = {
  model: 'claude-opus-5',
  max_tokens: 1000,
  tools: [{ type: 'bash_20250124', name: 'bash' }],
  messages: [
    { role: 'user', content: 'What is six times seven?' },
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'toolu_1', name: 'bash', input: { command: 'echo got $((6 * 7))' } }],
    },
  ],
};

/** It needs the loader, which is installed beside the command and not bundled. */
const MODULE = `export const bash = {
  type: 'bash_20250124',
  name: 'bash',
  run: ({ command }: { command: string }) => \`own \${command.length}\`,
};`;

const folder = mkdtempSync(join(tmpdir(), 'loopstep-install-'));
const clone = join(folder, 'clone');
// As from a plain shell: `npm run` hands down its settings, and this checkout's tools on the PATH.
for (const key in process.env) if (/^(npm_|ANTHROPIC_|INIT_CWD)/.test(key)) delete process.env[key];
process.env.PATH = process.env.PATH?.replace(/[^:]*node_modules[^:]*:/g, '');

function run(command: string, args: string[], cwd = folder, extra = {}): string {
  return execFileSync(command, args, {
    cwd,
    env: { ...process.env, ...extra },
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

function stepInBrowser(url: string): Promise<void> {
  return withPage(async (page) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.context().on('response', (response) => {
      if (!response.ok()) faults.push(`${response.status()} ${response.url()}`);
    });
    await page.goto(url);
    await page.getByRole('button', { name: 'Step', exact: true }).click();
    await page.locator('[data-block=tool_use]').first().waitFor();
    await page.locator('.monaco-editor').first().waitFor();
    await page.waitForLoadState('networkidle');
    assert.deepEqual(faults, []);
    await page.getByRole('button', { name: 'Share', exact: true }).click();
    const [report] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download the HTML file' }).click(),
    ]);
    await report.saveAs(join(folder, 'shared.html'));
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Keyboard shortcuts' }).click();
    const link = page.getByRole('link', { name: 'Third-party notices' });
    const response = await fetch(await link.evaluate(({ href }: HTMLAnchorElement) => href));
    const notices = await response.text();
    for (const notice of NOTICES) assert.ok(notices.includes(notice), `The notices lack ${notice}.`);
    await page.goto(pathToFileURL(join(folder, 'shared.html')).href);
    await page.locator('[data-block=tool_use]').first().waitFor();
    assert.deepEqual(faults, []);
  });
}

async function proveInstall(how: string, ...source: string[]): Promise<void> {
  const prefix = join(folder, how);
  run('npm', ['install', '--global', '--prefix', prefix, ...source]);
  const command = join(prefix, 'bin', name);
  assert.equal(run(command, ['--version']).trim(), version);
  assert.match(run(command, ['check', 'request.json', '--json']), /"findings"/);
  assert.match(run(command, ['fix', 'request.json']), /toolu_1/);
  assert.match(run(command, ['convert', 'request.json', '--to', 'python']), /import /);
  writeFileSync(join(folder, 'report.html'), run(command, ['convert', 'request.json', '--to', 'html']));
  assert.match(run(command, ['run', 'report.html']), /got 42/);
  assert.match(run(command, ['run', 'request.json']), /got 42/);
  assert.match(run(command, ['run', 'request.json', '--tools', 'tools.ts']), /own 19/);
  const { url, stop } = await startLoopstep([], {}, realpathSync(command));
  await stepInBrowser(url).finally(stop);
  console.log(`From a ${how}: the commands run, and the page steps and makes a report.`);
}

async function proveStaticHost(): Promise<void> {
  run('npm', ['run', 'build:page'], clone, { LOOPSTEP_BASE_PATH: SUB_PATH });
  const root = join(folder, 'www');
  mkdirSync(join(root, SUB_PATH), { recursive: true });
  renameSync(join(clone, 'out'), join(root, SUB_PATH));
  const files = getRequestListener(new Hono().use(serveStatic({ root })).fetch);
  const host = await startStub((request, response) => void files(request, response));
  await stepInBrowser(`${host.origin}${SUB_PATH}/`).finally(() => host.close());
  console.log(`From a plain file server under ${SUB_PATH}/: the page steps and makes a report.`);
}

try {
  writeFileSync(join(folder, 'request.json'), JSON.stringify(REQUEST));
  writeFileSync(join(folder, 'tools.ts'), MODULE);
  run('git', ['clone', process.cwd(), clone]);
  run('npm', ['pack'], clone);
  await proveInstall('tarball', join(clone, `${name}-${version}.tgz`));
  await proveInstall('git-url', '--install-links', `git+${pathToFileURL(clone).href}`);
  await proveStaticHost();
} finally {
  rmSync(folder, { recursive: true });
}
