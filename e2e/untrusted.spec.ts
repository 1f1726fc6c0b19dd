import { expect } from '@playwright/test';
import { startStub } from './support/server-stub';
import { test } from './support/workbench';

test('nothing in a trace runs, or is fetched', async ({ bench, page }) => {
  const fetched: unknown[] = [];
  const stub = await startStub((request, response) => response.end(String(fetched.push(request.url))));
  const run = 'globalThis.ran=true';
  const text = `<img src="${stub.origin}/html" onerror="${run}"> [link](javascript:${run}) ![image](${stub.origin}/markdown) <script>${run}</script>`;
  const messages = [
    { role: 'user', content: [{ type: 'image', source: { type: 'url', url: `${stub.origin}/block` } }] },
    {
      role: 'assistant',
      content: [
        { type: 'text', text },
        { type: 'tool_use', id: 'toolu_1', name: text, input: { text } },
      ],
    },
  ];
  try {
    await bench.openTrace('trace.json', JSON.stringify(messages));
    await expect(bench.blocks('text')).toContainText('image not loaded');
    await expect(bench.blocks('text')).toContainText('<script>');
    await expect(bench.timeline.locator('img, script, a[href^=javascript]')).toHaveCount(0);
    expect(await page.evaluate(() => globalThis.ran)).toBeUndefined();
    expect(fetched).toEqual([]);
  } finally {
    stub.close();
  }
});

test('the security policy would stop a script or an image that got into the page', async ({ page }) => {
  await page.goto('/');
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const directives: string[] = [];
        addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
          if (directives.push(effectiveDirective) === 2)
            resolve(directives.sort((a, b) => a.localeCompare(b)));
        });
        document.body.append(
          Object.assign(document.createElement('script'), { textContent: 'globalThis.ran = true' }),
          Object.assign(new Image(), { src: `http://localhost:${location.port}/icon.svg` }),
        );
      }),
  );
  expect(blocked).toEqual(['img-src', 'script-src-elem']);
});

test('a history of nonsense shows as raw JSON, and the page goes on working', async ({ bench }) => {
  const odd = [7, null, { type: 'tool_use', id: {}, name: [], input: 3 }, { type: 'image', source: 'x' }];
  const messages = [
    { role: 'user', content: 'Start' },
    { role: 'assistant', content: odd },
    { role: 5, content: { a: 1 } },
    'stray',
  ];
  await bench.openTrace(
    'odd.json',
    JSON.stringify({ model: 'claude-x', tools: [3, { name: {} }], messages }),
  );
  await expect(bench.timeline).toContainText('"stray"');
  await expect(bench.timeline).toContainText('{ "a": 1 }');
  await bench.openExample('Parallel calls');
  await bench.press('Step');
  await expect(bench.blocks('tool_use')).toHaveCount(3);
});

test('a costly schema or text holds nothing up, and a missing verdict is said', async ({ bench }) => {
  const tool = (name, pattern) => ({
    name,
    input_schema: { type: 'object', properties: { q: { pattern } } },
  });
  const call = (name, q) => ({ type: 'tool_use', id: `toolu_${name}`, name, input: { q } });
  const content = [
    { type: 'text', text: `${'>'.repeat(7000)} deep` },
    call('words', 'Please refund the late order for this customer and tell them about it today.'),
    call('echoes', 'a'.repeat(500)),
  ];
  const body = {
    model: 'claude-sonnet-4-6',
    max_tokens: 1024,
    tools: [tool('words', '^(\\w+\\s?)*$'), tool('echoes', '^(a*)(a*)(a*)\\1\\2\\3b')],
    messages: [
      { role: 'user', content: 'Go' },
      { role: 'assistant', content },
    ],
  };
  await bench.openTrace('costly.json', JSON.stringify(body));
  await expect(bench.timeline).toContainText('It does not match the pattern');
  await expect(bench.timeline).toContainText('could not be checked, since it takes more work');
  await expect(bench.blocks('text').last()).toContainText('>>> deep');
});
