import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { startLoopstep } from './support/server';
import { Workbench } from './support/workbench';

function loopstep(...args: string[]) {
  const env = { ...process.env, ANTHROPIC_BASE_URL: '', ANTHROPIC_API_KEY: '' };
  return spawnSync(process.execPath, ['bin/loopstep.js', ...args], {
    encoding: 'utf8',
    env,
    timeout: 30_000,
  });
}

test('prints its help and version as data', () => {
  expect(loopstep('--help')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('loopstep [FILE...]'),
  });
  expect(loopstep('--version').stdout.trim()).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
});

for (const [where, script] of [
  ['a full disk', '"$0" bin/loopstep.js --help > /dev/full'],
  ['a file with room for a part', 'ulimit -f 1; "$0" bin/loopstep.js --help > "$1"'],
] as const) {
  test(`fails where its output goes to ${where}`, () => {
    test.skip(process.platform !== 'linux');
    const args = ['-c', script, process.execPath, test.info().outputPath('help.txt')];
    expect(spawnSync('sh', args, { encoding: 'utf8' })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^loopstep: The output could not be written, and is not whole\. .*\n$/),
    });
  });
}

for (const [args, cause] of [
  ['--prot 1', "Unknown option '--prot'"],
  ['--port http', '--port takes a whole number from 0 to 65535'],
  ['--no-open=false', 'does not take an argument'],
  ['--upstream localhost:8080', '--upstream must be an http or https URL'],
  ['--attach claude', '--attach takes one of simulator, api'],
  ['--upstream http://localhost:5667', 'is Loopstep itself'],
  ['no-such.json', 'Cannot read no-such.json'],
] as const) {
  test(`refuses ${args}`, () => {
    const stderr = expect.stringContaining(cause);
    expect(loopstep(...args.split(' '))).toMatchObject({ status: 2, stdout: '', stderr });
  });
}

test('stops where its port is taken', async () => {
  const first = await startLoopstep();
  const { port } = new URL(first.origin);
  const second = loopstep('--no-open', '--port', port);
  await first.stop();
  expect(second).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(`Port ${port} is taken`),
  });
});

test('tells the page of its upstream, key and file, but not what the key is', async () => {
  const env = { ANTHROPIC_API_KEY: 'sk-ant-dummy', ANTHROPIC_BASE_URL: 'http://127.0.0.1:1/gateway/' };
  const { origin, token, stop } = await startLoopstep(['LICENSE'], env);
  const get = async (path: string) =>
    (await fetch(origin + path, { headers: { 'x-loopstep-token': token } })).text();
  const [session, file] = await Promise.all([get('/api/session'), get('/api/files/0')]).finally(stop);
  expect(JSON.parse(session)).toEqual({
    upstream: 'http://127.0.0.1:1/gateway',
    hasKey: true,
    prices: {},
    files: ['LICENSE'],
    unopened: [],
  });
  expect(file).toBe(readFileSync('LICENSE', 'utf8'));
});

test('a named file that is cancelled or is no trace leaves a workbench to go on with', async ({ page }) => {
  const { url, stop } = await startLoopstep(['LICENSE']);
  try {
    const step = page.getByRole('button', { name: 'Step', exact: true });
    const held = new AbortController();
    const released = once(held.signal, 'abort');
    await page.route('**/api/files/0', (route) => released.then(() => route.continue()));
    await page.goto(url);
    await page.getByRole('button', { name: 'Cancel' }).click();
    held.abort();
    await step.click();
    await expect(page.locator('[data-save-status]')).toHaveText('Saved');

    await expect(page).toHaveURL(/conversation=/);
    const latest = page.url();

    await page.goto('about:blank');
    await page.goto(url);
    await expect(page.getByRole('dialog')).toContainText('LICENSE');
    await expect(page).toHaveURL(latest);
  } finally {
    await stop();
  }
});

test('a named file outlasts a reload, and comes back with its notes until it changes', async ({ page }) => {
  const file = test.info().outputPath('request.json');
  const write = (content: string) =>
    writeFileSync(file, JSON.stringify({ model: 'm', max_tokens: 9, messages: [{ role: 'user', content }] }));
  write('First text');
  const { url, stop } = await startLoopstep([file]);
  const bench = new Workbench(page);
  const launch = () => page.goto('about:blank').then(() => page.goto(url));
  try {
    let keepBack!: (route: unknown) => void;
    const asked = new Promise((resolve) => (keepBack = resolve));
    await page.route('**/api/files/0', keepBack, { times: 1 });
    await page.goto(url);
    await asked;
    await page.reload();
    await bench.blocks('text').filter({ hasText: 'First text' }).click();
    await page.keyboard.type('aMine');
    await expect(page.getByRole('textbox', { name: 'Note', exact: true })).toHaveValue('Mine');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expect(page.getByRole('note')).toHaveText('Mine');
    await expect(page.locator('[data-save-status]')).toHaveText('Saved');

    write('Other text');
    await launch();
    await expect(bench.timeline).toContainText('Other text');
    await expect(page.locator('[data-save-status]')).toHaveText('Saved');
    write('First text');
    await launch();
    await expect(page.getByRole('note')).toHaveText('Mine');
    await bench.button('Open a fresh copy').click();
    await expect(page.getByRole('note')).toHaveCount(0);
    await expect(bench.timeline).toContainText('First text');
  } finally {
    await stop();
  }
});

test('the page runs no script that the build did not make, and cannot be framed', async ({ page }) => {
  const response = await page.goto('/');
  expect(response!.headers()).toMatchObject({
    'content-security-policy': "frame-ancestors 'none'",
    'x-content-type-options': 'nosniff',
  });
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
    return 'ran' in window;
  });
  expect(ran).toBe(false);
});
