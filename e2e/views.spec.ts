import { expect } from '@playwright/test';
import { assistant, call, request, result, user } from './support/traces';
import { test } from './support/workbench';

test('a trace opens for reading, with a line from each call to its own result', async ({ bench }) => {
  const setup = bench.page.getByRole('region', { name: 'Set-up' });
  await expect(bench.timeline).toContainText('servers');
  const messages = [
    user('Look at both.'),
    assistant([call('a', 'look'), call('b', 'look')]),
    user([result('b', 'second'), result('a', 'first')]),
    assistant('Done.'),
  ];
  await bench.openTrace('trace.json', JSON.stringify(request(messages)));
  await expect(bench.inspector).toContainText('At this point of the trace');
  await expect(setup).toBeHidden();
  await expect(bench.timeline).not.toContainText('servers');

  /** For each line, the cards at the heights of its two ends. */
  const joined = () =>
    bench.timeline.locator('[data-line] > path:first-child').evaluateAll((paths) =>
      paths.map((path: SVGPathElement) =>
        [0, path.getTotalLength()].map((length) => {
          const { x, y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM()!);
          return document.elementFromPoint(x + 20, y)?.closest<HTMLElement>('[data-path]')?.dataset.path;
        }),
      ),
    );
  await expect.poll(joined).toEqual([
    ['messages.1.content.1', 'messages.2.content.0'],
    ['messages.1.content.0', 'messages.2.content.1'],
  ]);

  await bench.openExample('Parallel calls');
  await expect(setup).toBeVisible();
});

test('the Loop view waits unchanged beneath Profile, through Back, a Run and a reload', async ({ bench }) => {
  const { page } = bench;
  const shown = page.getByRole('navigation', { name: 'Views' }).locator('[aria-current=page]');
  const scroller = page.locator('[data-timeline]');
  await bench.button('Profile').click();
  await bench.press('Step');
  await bench.saved();
  await expect(shown).toHaveText('Profile');
  // The entry before still names the example, which has since been saved.
  await page.goBack();
  await expect(bench.blocks('tool_use')).toHaveCount(1);

  await page.goForward();
  await expect(shown).toHaveText('Profile');
  await bench.press('Run');
  await expect(shown).toHaveText('Loop');
  await bench.resultField('issue_refund').fill('half typed');
  await scroller.hover();
  await page.mouse.wheel(0, -5000);
  await expect(scroller).toHaveJSProperty('scrollTop', 0);
  await bench.button('Profile').click();
  await expect(bench.timeline).toBeHidden();
  await page.goBack();
  await expect(bench.resultField('issue_refund')).toHaveValue('half typed');
  await expect(scroller).toHaveJSProperty('scrollTop', 0);

  await bench.button('Profile').click();
  await bench.reload();
  await expect(shown).toHaveText('Profile');
});
