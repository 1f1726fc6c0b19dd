import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './support/server-test';

const definition = { name: 'find_order', description: 'Finds an order.', input_schema: { type: 'object' } };
const FAILURE = {
  model: 'claude-opus-5',
  max_tokens: 1000,
  tools: [definition],
  messages: [
    { role: 'user', content: 'Where is A-1?' },
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'toolu_1', name: 'find_order', input: { id: 'A-1' } }],
    },
  ],
};

test("a trace's call is answered by the module, and again once its handler is mended", async ({
  bench,
  page,
  start,
}) => {
  const path = test.info().outputPath('tools.ts');
  const save = (run, description = definition.description) =>
    writeFileSync(
      path,
      `export default {\n...${JSON.stringify({ ...definition, description })},\nrun: ${run} };`,
    );
  save('({ order }) => order.trim()');
  await bench.open((await start(['--tools', path])).url);
  const bar = page.getByRole('region', { name: /^Module / });
  // The example that opens first has a tool of the same name.
  await expect(bench.button(/^Conversations: .*tools/)).toBeVisible();
  await expect(page.getByRole('checkbox', { name: 'Offer find_order' })).toBeChecked();

  await bench.openTrace('failure.json', JSON.stringify(FAILURE));
  await bench.press('Allow this tool');
  await expect(bench.blocks('tool_result')).toContainText('Cannot read properties of undefined');

  save('=> oops');
  await expect(bar.getByRole('alert')).toContainText('tools.ts:3');
  await expect(bar).toContainText('from the last good version');

  save('({ id }: { id: string }) => `${id} is late`', 'Finds an order by its id.');
  await expect(bar).toContainText('changed find_order');
  await bench.press('Back');
  await bench.press('Continue from here');
  await bench.press('Step');
  await expect(bench.blocks('tool_result')).toContainText('A-1 is late');

  await bench.button('Show changes').click();
  await expect(page.getByRole('dialog')).toContainText('+  "description": "Finds an order by its id."');
  await expect(bench.button(/^Use the source/)).toHaveCount(0);
});
