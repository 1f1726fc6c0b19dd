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
  await bench.drop('trace.json', JSON.stringify(request(messages)));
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
