import { expect } from '@playwright/test';
import { test } from './support/workbench';

test('a pane is resized by pointer and keys, within limits, and keeps its size', async ({ bench }) => {
  const { page } = bench;
  const separator = page.getByRole('separator', { name: 'Resize the inspector' });
  const widthOf = async (pane) => Math.round((await pane.boundingBox()).width);
  const expectWidth = (pane, px) => expect.poll(() => widthOf(pane)).toBe(px);
  await expectWidth(bench.inspector, 360);

  await separator.hover();
  await page.mouse.down();
  await page.mouse.move((await separator.boundingBox())!.x + 0.5 - 100, 400, { steps: 4 });
  await page.mouse.up();
  await expectWidth(bench.inspector, 460);
  await separator.press('ArrowRight');
  await expectWidth(bench.inspector, 388);
  await page.reload();
  await expectWidth(bench.inspector, 388);

  await separator.press('End');
  await expectWidth(bench.timeline, 380);
  await separator.press('Home');
  await expectWidth(bench.inspector, 280);
  await separator.dblclick();
  await expectWidth(bench.inspector, 360);
});
