import { expect } from '@playwright/test';
import { test, type Workbench } from './support/workbench';

const rule = (bench: Workbench, number: number) => bench.page.getByRole('group', { name: `Rule ${number}` });
const tries = (bench: Workbench) => bench.page.getByRole('group', { name: 'Try the mock' });
const openSource = (bench: Workbench) => bench.page.getByRole('tab', { name: 'Result source' }).click();

async function tryIt(bench: Workbench, input: object) {
  await tries(bench).getByLabel('Input to try').fill(JSON.stringify(input));
  await bench.button('Try it').click();
}

async function writeFunction(bench: Workbench, code: string) {
  await bench.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await bench.page.evaluate((text) => navigator.clipboard.writeText(text), code);
  await rule(bench, 1).locator('.monaco-editor .view-lines').click();
  await bench.page.keyboard.press('ControlOrMeta+A');
  await bench.page.keyboard.press('ControlOrMeta+V');
}

test('rules match on the input, can be tried, and survive a reload', async ({ bench }) => {
  await openSource(bench);
  await bench.button('Add rule').click();
  await rule(bench, 1).getByLabel('Test').selectOption('starts with');
  await rule(bench, 1).getByLabel('Value').fill('B-');
  await rule(bench, 1).getByLabel('Kind of reply').selectOption('Template');
  await rule(bench, 1).getByRole('textbox', { name: 'Template' }).fill('{"note": "{{order_id}} is lost"}');
  await tryIt(bench, { order_id: 'B-"7"' });
  await expect(tries(bench)).toContainText('{"note": "B-\\"7\\" is lost"}');

  await rule(bench, 1).getByLabel('Kind of reply').selectOption('Fake data');
  await tryIt(bench, { order_id: 'B-7' });
  await expect(tries(bench)).toContainText(/"status":"(open|closed)"/);

  await bench.reload();
  await expect(bench.button(/^find_order/)).toContainText('mock · 2 rules');
  await bench.press('Run');
  await expect(bench.blocks('tool_result').first()).toContainText('mock · rule 2');
});

test('a call that no rule matches asks the user', async ({ bench }) => {
  await openSource(bench);
  await rule(bench, 1).getByRole('button', { name: 'Condition' }).click();
  await rule(bench, 1).getByLabel('Value').fill('Z-1');
  await bench.press('Run');
  await expect(bench.resultField('find_order')).toBeFocused();
});

test('a fault hits one call, and a branch from before it meets it again', async ({ bench }) => {
  await openSource(bench);
  await bench.page.getByRole('group', { name: 'Faults' }).getByRole('button', { name: 'Error' }).click();
  await bench.press('Step');
  await bench.press('Step');
  await expect(bench.blocks('tool_result')).toContainText('500 Internal Server Error');
  await bench.button('Try it').click();
  await expect(tries(bench)).toContainText('Nordpost');

  await bench.press('Back');
  await bench.button('Try it').click();
  await expect(tries(bench)).toContainText('500 Internal Server Error');
  await bench.press('Continue from here');
  await expect(bench.blocks('tool_result')).toHaveCount(0);
  await bench.press('Step');
  await expect(bench.blocks('tool_result')).toContainText('500 Internal Server Error');
});

test('a double click adds one fault, and deletes one rule', async ({ bench }) => {
  await openSource(bench);
  await bench.button('Fail twice').dblclick();
  await expect(bench.button('Delete rule')).toHaveCount(2);
  await bench.button('Delete rule').first().dblclick();
  await expect(bench.button('Delete rule')).toHaveCount(1);
});

test('a function has typed input and state, and cannot hang the page or fill its memory', async ({
  bench,
}) => {
  await openSource(bench);
  await rule(bench, 1).getByLabel('Kind of reply').selectOption('JavaScript');
  await bench.button('Try it').click();
  await expect(tries(bench)).toContainText('"calls":1');
  await bench.button('Try it').click();
  await expect(tries(bench)).toContainText('"calls":2');

  await writeFunction(bench, '/** @type {Respond} */\nconst respond = (input) => input');
  await bench.page.keyboard.type('.');
  await expect(bench.page.locator('.suggest-widget')).toContainText('order_id', { timeout: 45_000 });
  await bench.page.keyboard.press('Escape');

  await writeFunction(
    bench,
    'function respond() { for (const all = []; ; ) all.push(new Uint8Array(1e7)); }',
  );
  await bench.button('Try it').click();
  await expect(tries(bench)).toContainText('memory limit');

  await writeFunction(bench, 'function respond() { for (;;); }');
  await bench.press('Step');
  await bench.press('Step');
  await expect(bench.blocks('tool_result')).toContainText('time limit');
});

test('a trace with no definitions becomes tools with mocks', async ({ bench }) => {
  const messages = [
    { role: 'user', content: 'Any kettles?' },
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'toolu_1', name: 'stock', input: { item: 'kettle' } }],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: '4 left' }] },
  ];
  await bench.openTrace('trace.json', JSON.stringify(messages));
  await expect(bench.timeline).toContainText('Any kettles?');
  await bench.button('Fold or unfold the set-up').click();
  await bench.button('Make mocks from this trace').click();
  await openSource(bench);
  await expect(rule(bench, 1).getByLabel('Value')).toHaveValue('kettle');
  await bench.button('Try it').click();
  await expect(tries(bench)).toContainText('4 left');
});
