import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { checkedMessages } from './support/checked-messages';
import { test } from './support/server-test';

test.beforeEach(async ({ bench, start }) => {
  const node = (...args) => ({ command: process.execPath, args });
  const mcpServers = {
    everything: node('node_modules/@modelcontextprotocol/server-everything/dist/index.js', 'stdio'),
    unruly: node('e2e/support/mcp-server.mjs', '--stdio'),
  };
  const config = test.info().outputPath('mcp.json');
  writeFileSync(config, JSON.stringify({ mcpServers }));
  const loopstep = await start(['--mcp', config]);
  await bench.open(loopstep.url);
  await bench.openExample('A tool from an MCP server');
});

async function again(bench) {
  await bench.press('Back');
  await bench.press('Continue from here');
}

test('a call goes to the server only as far as it is approved', async ({ bench }) => {
  const result = bench.blocks('tool_result');
  await bench.press('Run');
  await bench.press('Deny');
  await expect(result).toContainText('did not allow');

  await again(bench);
  await bench.press('Allow once');
  await expect(result).toContainText('The sum of 1250 and 384 is 1634');

  await again(bench);
  await bench.press('Step');
  await expect(result).toHaveCount(0);
  await bench.press('Allow this tool');
  await expect(result).toContainText('1634');

  await again(bench);
  await bench.press('Step');
  await expect(result).toContainText('1634');
  await checkedMessages(bench);

  await again(bench);
  await bench.reload();
  await bench.press('Step');
  await expect(bench.button('Allow once')).toBeVisible();
});

test("a server's tools are added, with what the API would refuse", async ({ bench, page }) => {
  await bench.button('Add tool').click();
  await page.getByRole('menuitem', { name: 'From an MCP server' }).click();
  await expect(page.getByRole('region', { name: 'unruly' }).getByText('The API would refuse')).toHaveCount(1);
  await expect(bench.button('Added get-sum')).toBeVisible();
  await bench.button('Add get-tiny-image').click();
  await page.keyboard.press('Escape');

  await page.getByRole('checkbox', { name: 'Offer get-sum' }).uncheck();
  await bench.press('Run');
  await bench.say('Call get-tiny-image.');
  await bench.press('Allow once');
  await expect(bench.blocks('tool_result').getByRole('img', { name: /image\/png/ })).toBeVisible();
  await checkedMessages(bench);
});

test('a call that was sent and then stopped says so, and goes again only when asked', async ({
  bench,
  page,
}) => {
  await bench.button('Add tool').click();
  await page.getByRole('menuitem', { name: 'From an MCP server' }).click();
  await bench.button('Add hang').click();
  await page.keyboard.press('Escape');
  await page.getByRole('checkbox', { name: 'Offer get-sum' }).uncheck();
  await bench.press('Run');
  await bench.say('Call hang.');

  let posts = 0;
  page.on('request', (request) => (posts += Number(request.method() === 'POST')));
  for (const [index, send] of ['Allow this tool', 'Send again'].entries()) {
    await bench.button(send).click();
    await expect.poll(() => posts).toBe(index + 1);
    await bench.press('Stop');
    await expect(bench.timeline.getByText('It may have taken effect')).toBeVisible();
  }
  await bench.reload();
  await bench.press('Step');
  expect(JSON.stringify((await checkedMessages(bench)).at(-1))).toContain('It may have taken effect');
  expect(posts).toBe(2);
});
