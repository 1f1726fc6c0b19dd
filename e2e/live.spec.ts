import { json } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { startLoopstep } from './support/server';
import { startStub } from './support/server-stub';
import { test } from './support/workbench';

test('an imported request is mended before it goes, with its workspace, and priced as the user says', async ({
  bench,
  page,
}) => {
  const seen = [];
  const upstream = await startStub(async (request, response) => {
    const body = await json(request);
    seen.push([
      request.headers['anthropic-workspace-id'],
      request.headers['anthropic-beta'],
      body.temperature,
    ]);
    const content = [{ type: 'text', text: 'Snow.' }];
    const usage = { input_tokens: 1e6, output_tokens: 0 };
    response.end(
      JSON.stringify({ role: 'assistant', model: body.model, content, stop_reason: 'end_turn', usage }),
    );
  });
  const server = await startLoopstep(['--upstream', upstream.origin], {
    ANTHROPIC_AUTH_TOKEN: 'dummy',
    LOOPSTEP_PRICES: 'in-house=2/10',
  });
  const messages = [{ role: 'user', content: 'Weather?' }];
  const request = { model: 'in-house', max_tokens: 99, temperature: 0.2, betas: ['a-2026-01-01'], messages };
  const totals = page.getByRole('contentinfo');
  try {
    await bench.open(server.url);
    await bench.openTrace('request.json', JSON.stringify(request));
    await expect(bench.timeline).toContainText('Weather?');
    await page.getByRole('button', { name: /^Model source/ }).click();
    await page.getByText('Real requests, billed to your key.').click();
    await page.getByLabel('Workspace ID').fill('wrkspc_1');
    await page.keyboard.press('Escape');
    await bench.press('Step');
    await bench.button('Apply on a new branch').click();
    await bench.press('Step');
    await expect(totals).toContainText('$2.00');
    expect(seen).toEqual([['wrkspc_1', 'a-2026-01-01', undefined]]);

    await page.getByRole('tab', { name: 'Request' }).first().click();
    await bench.button('Change price').first().click();
    await page.getByLabel('Dollars per million tokens').fill('7/10');
    await page.keyboard.press('Enter');
    await expect(totals).toContainText('$7.00');
    await bench.reload();
    await expect(totals).toContainText('$7.00');
  } finally {
    upstream.close();
    await server.stop();
  }
});
