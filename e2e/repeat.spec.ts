import { expect } from '@playwright/test';
import { startLoopstep } from './support/server';
import { startStub } from './support/server-stub';
import { test } from './support/workbench';

test('a repeat across two models is a suite of one case, and a run opens as a branch', async ({
  bench,
  page,
}) => {
  await bench.openExample('Parallel calls');
  await bench.button('Branches: main').click();
  await bench.button(/^Repeat…/).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Runs', { exact: true }).fill('3');
  await dialog.getByLabel('claude-opus-5-6').check();
  await dialog.getByLabel('claude-haiku-5-5').check();
  await expect(dialog).toContainText('At most 30 requests');
  await bench.button('Start 6 runs').click();

  const view = page.getByRole('main', { name: 'Suite' });
  await expect(view).toContainText('Finished: 6 of 6 runs');
  await page.reload();
  await expect(view).toContainText('tell you nothing about Claude');
  const rows = view.getByRole('row', { name: /^get_weather/ });
  await expect(rows).toHaveCount(2);
  await expect(rows.last().getByRole('cell')).toHaveText(['3 of 3', '3', '9 of 9']);

  await view.getByRole('gridcell').last().click();
  await bench.button('Run 2: passed').click();
  await bench.button('Open in the loop').click();
  await expect(bench.blocks('tool_result')).toHaveCount(3);
  await bench.reload();
  await expect(bench.button(/^Branches: run 2 of main/)).toBeVisible();
  await expect(bench.phase).toContainText('end_turn');
  await page.keyboard.press('d');
  await expect(dialog.getByRole('region', { name: 'Set-up' })).toHaveText(
    /model.*claude-sonnet-5-6.*claude-haiku-5-5/,
  );
});

test('a tool that acts on Chromium is refused', async ({ bench, page }) => {
  await bench.openExample('The browser toolset');
  await page.keyboard.press('m');
  await expect(page.getByRole('dialog')).toContainText('cannot rewind');
  await expect(bench.button('Start')).toBeDisabled();
});

test('on the API, a repeat stops at its dollar limit and on Stop', async ({ bench, page }) => {
  let requests = 0;
  const upstream = await startStub((request, response) => {
    if (request.url?.includes('count_tokens')) return void response.writeHead(404).end();
    // Each answer costs 40 cents. From the third request on, none comes.
    if (++requests > 2) return;
    const usage = { input_tokens: 200_000, output_tokens: 0 };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(
      JSON.stringify({ content: [{ type: 'text', text: 'No.' }], stop_reason: 'end_turn', usage }),
    );
  });
  const server = await startLoopstep(['--upstream', upstream.origin], { ANTHROPIC_API_KEY: 'sk-ant-dummy' });
  try {
    await bench.open(server.url);
    await bench.chooseSource('Claude API');
    await page.keyboard.press('m');
    const dialog = page.getByRole('dialog');
    // The example offers a server tool.
    await expect(dialog).toContainText('the dollar limit could not be kept');
    await expect(bench.button('Start')).toBeDisabled();
    await dialog.getByLabel('cost has no bound').check();
    // Two clicks that both come before the API's client has loaded.
    await bench.button('Start 10 runs').evaluate((start: HTMLElement) => [start.click(), start.click()]);
    const view = page.getByRole('main', { name: 'Suite' });
    await expect(view).toContainText('Stopped at the dollar limit: 2 of 10 runs, $0.80 of $1.00');
    await expect(view.getByRole('row', { name: /^No tool/ })).toContainText('2 of 2');

    await bench.button('Run suite').dblclick({ delay: 50 });
    await dialog.getByLabel('cost has no bound').check();
    await bench.button('Start 10 runs').click();
    await expect.poll(() => requests).toBe(3);
    // It goes on while another conversation is open.
    await bench.openExample('Parallel calls');
    await bench.button('Suite').click();
    await expect(view).toContainText('Running: 0 of 10 runs');
    const mayLeave = () =>
      page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })));
    expect(await mayLeave()).toBe(false);
    await bench.button('Stop suite').click();
    await expect(view).toContainText(/Stopped: 0 of 10 runs.*whose cost never came/);
    expect(requests).toBe(3);
    await expect.poll(mayLeave).toBe(true);
  } finally {
    await server.stop();
    upstream.close();
  }
});
