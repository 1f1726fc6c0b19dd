import { json } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { codeEditor, setEditorText } from './support/editor';
import { onScriptWith } from './support/scripts';
import { startLoopstep } from './support/server';
import { startStub } from './support/server-stub';
import {
  addBuiltIn,
  addTool,
  copiedTools,
  nextRequest,
  openTab,
  setupPane,
  toolRow,
} from './support/setup-pane';
import { test } from './support/workbench';

const EDITOR = 'Tool definition';

const names = async (page) => (await nextRequest(page)).tools.map((tool) => tool.name);

async function paste(page, text) {
  await addTool(page, 'Paste tools');
  await page.getByRole('dialog', { name: 'Paste tools' }).getByRole('textbox').fill(text);
}

test('a newcomer writes a tool, answers its call, saves a mock, runs to the end and reloads', async ({
  bench,
  page,
}) => {
  await bench.press('Blank conversation');
  await expect(setupPane(page)).toContainText('No tools yet');
  await addTool(page, 'New tool');
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  await page.keyboard.type('get_tide');
  await page
    .getByLabel('Description', { exact: true })
    .fill('Get the time of the next high tide in a harbour.');
  await bench.button('Add parameter').click();
  await page.keyboard.type('harbour');

  await bench.say('When is the next high tide in Bergen?');
  await bench.resultField('get_tide').fill('High tide at 14:05');
  await bench.button('Save as mock').click();
  await expect(bench.blocks('tool_result')).toContainText('14:05');
  await bench.press('Run');
  await expect(bench.timeline).toContainText('end_turn');

  await bench.reload();
  await expect(toolRow(page, 'get_tide')).toContainText('mock');
  await expect(bench.blocks('tool_use')).toContainText('harbour');
  await expect(bench.blocks('tool_result')).toContainText('14:05');
});

test('the editor completes, explains, and marks a fault deep in a schema', async ({ bench: { page } }) => {
  const editor = await codeEditor(page, EDITOR);
  const schema = { type: 'object', properties: { a: { type: 'array', items: { type: 'text' } } } };
  await setEditorText(page, EDITOR, JSON.stringify({ name: 'deep', input_schema: schema }, null, 1));
  // A hover that is open does not gain the markers that the language's worker sends later.
  await expect(async () => {
    await page.mouse.move(0, 0);
    await expect(page.locator('.monaco-hover:visible')).toHaveCount(0);
    await editor.locator('.view-lines').getByText('"text"').hover();
    await expect(page.locator('.monaco-hover:visible')).toContainText('Valid values: "array"', {
      timeout: 3000,
    });
  }).toPass();
  await expect(page.locator('.monaco-hover:visible')).toContainText('The kind of value');

  await setEditorText(page, EDITOR, '{"type": "web_search_20250305", "name": "web_search", }');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Control+Space');
  await page.getByRole('listbox', { name: 'Suggest' }).getByText('max_uses').click();
  await page.keyboard.type('7');
  expect((await nextRequest(page)).tools[0]).toHaveProperty('max_uses', 7);
});

test("the checker's findings are marked in the editor, under it and on the row", async ({
  bench: { page },
}) => {
  await setEditorText(page, EDITOR, '{\n"input_schema": {"type": "object"},\n"name": "find order"\n}');
  await expect(setupPane(page)).toContainText('Error · line 3');
  await expect(toolRow(page, 'find order').getByRole('img', { name: 'error' })).toBeVisible();
  await setEditorText(
    page,
    EDITOR,
    '{\n"name": "refund",\n"description": "Refund.",\n"input_schema": {"type": "object"}\n}',
  );
  await expect(setupPane(page)).toContainText('Advice · line 3');
  await expect(page.locator('.squiggly-info')).toHaveCount(1);
});

test('the editor keeps its cursor and its undo stack, and lets Tab go', async ({ bench, page }) => {
  const editor = await codeEditor(page, EDITOR);
  for (const key of ['ControlOrMeta+Home', 'ArrowDown', 'End', 'ArrowLeft', 'ArrowLeft'])
    await page.keyboard.press(key);
  await page.keyboard.type('_by_id');
  await toolRow(page, 'issue_refund').click();
  await expect(editor).toContainText('issue_refund');
  await openTab(page, 'Parameters');
  await toolRow(page, 'find_order_by_id').click();
  await openTab(page, 'Definition');
  await codeEditor(page, EDITOR);
  await page.keyboard.press('ControlOrMeta+z');
  await expect(toolRow(page, 'find_order')).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(editor.locator(':focus')).toHaveCount(0);
  await expect(bench.blocks('tool_use')).toHaveCount(0);
});

test("Escape closes the editor's suggestions, and then the dialog that it is in", async ({ bench, page }) => {
  await bench.press('Step');
  await bench.blocks('tool_use').click();
  await bench.button('Edit').click();
  await codeEditor(page, 'Input');
  const suggestions = page.locator('dialog .suggest-widget.visible');
  await page.keyboard.press('Control+Space');
  await expect(suggestions).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(suggestions).toHaveCount(0);
  await expect(page.locator('dialog[open]')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.locator('dialog[open]')).toHaveCount(0);
});

test('without Monaco a definition is edited as plain text, and undo stays with its tool', async ({
  page,
}) => {
  await onScriptWith(page, 'MonacoEnvironment', (route) => route.abort());
  await page.goto('/');
  const field = page.getByRole('textbox', { name: 'Tool definition' });
  await field.fill('{"name": "plain", "input_schema": {"type": "object"}}');
  await expect(page.getByText('The code editor could not be loaded')).toBeVisible();
  await expect(toolRow(page, 'plain')).toBeVisible();
  await toolRow(page, 'issue_refund').click();
  await expect(field).toHaveValue(/issue_refund/);
  const before = await field.inputValue();
  await field.press('ControlOrMeta+z');
  await expect(field).toHaveValue(before);
});

test('text that does not parse is saved, and the last valid definition stays in force', async ({
  bench,
  page,
}) => {
  await setEditorText(page, EDITOR, '{\n"name": "half_typed"\n"description"');
  await bench.reload();
  await expect(await codeEditor(page, EDITOR)).toContainText('half_typed');
  await expect(setupPane(page)).toContainText('Line 3: comma expected.');
  expect(await names(page)).toContain('find_order');
  await openTab(page, 'Parameters');
  await expect(page.getByLabel('Name', { exact: true })).toBeDisabled();
  await bench.button('Discard the text').click();
  await expect(page.getByLabel('Name', { exact: true })).toBeEnabled();
});

test('the form edits the same definition, and loses nothing', async ({ bench, page }) => {
  await setEditorText(
    page,
    EDITOR,
    `{"name": "t", "x-own": 1, "input_schema": {"type": "object", "required": ["id"], "properties": {
      "id": {"type": ["integer", "null"], "maximum": 9007199254740993}, "id_b": {"$ref": "#/$defs/b"}}, "$defs": {"b": true}}}`,
  );
  await openTab(page, 'Parameters');
  await page.getByLabel('Parameter name').first().press('End');
  await page.keyboard.type('_b');
  await expect(setupPane(page).getByRole('alert')).toHaveText('There is already a parameter named id_b.');
  await page.keyboard.type('ig');

  await bench.button('Add parameter').click();
  await page.keyboard.type('lines');
  await page.getByLabel('Type of lines').selectOption('array');
  await page.getByLabel('Type of lines.items').selectOption('object');
  await bench.button('Add field').click();
  await page.keyboard.type('size');
  await page.getByLabel('Allowed values of lines.items.size').pressSequentially('S, M');
  await page.getByRole('group', { name: 'lines.items.size' }).getByLabel('required').uncheck();

  expect((await copiedTools(page)).replace(/\s/g, '')).toContain(
    '{"name":"t","x-own":1,"input_schema":{"type":"object","required":["id_big","lines"],"properties":{' +
      '"id_big":{"type":["integer","null"],"maximum":9007199254740993},"id_b":{"$ref":"#/$defs/b"},' +
      '"lines":{"type":"array","items":{"type":"object","properties":{"size":{"type":"string","enum":["S","M"]}}}}},' +
      '"$defs":{"b":true}}}',
  );
});

test('a tool is duplicated, switched off, deleted and brought back', async ({ bench, page }) => {
  await bench.button('Duplicate tool').click();
  await expect(toolRow(page, 'find_order_2')).toContainText('mock');
  await page.getByLabel('Offer issue_refund').uncheck();
  await bench.button('Delete tool').click();
  expect(await names(page)).toEqual(['find_order', 'web_search']);
  await bench.button('Undo').click();
  expect(await names(page)).toEqual(['find_order', 'find_order_2', 'web_search']);
});

test('a schema is inferred from example inputs', async ({ bench, page }) => {
  await addTool(page, 'From an example input');
  await page.getByRole('dialog').getByRole('textbox').fill('[{"city": "Oslo", "days": 3}, {"city": "Lima"}]');
  await bench.button('Make a new tool').click();
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  expect((await nextRequest(page)).tools.at(-1).input_schema).toEqual({
    type: 'object',
    properties: { city: { type: 'string' }, days: { type: 'integer' } },
    required: ['city'],
  });
});

test("OpenAI's tools are pasted as Python, and MCP's as JSON", async ({ bench, page }) => {
  await paste(page, '[{"city": 1}]');
  await page.keyboard.press('Escape');
  await addTool(page, 'Paste tools');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('There is no tool in this');
  await page
    .getByRole('dialog')
    .getByRole('textbox')
    .fill("tools = [{'type': 'function', 'function': {'name': 'ping', 'strict': True}}]");
  await bench.button('Add tools').click();
  await paste(
    page,
    '{"result": {"tools": [{"name": "echo", "title": "Echo", "inputSchema": {"type": "object"}}]}}',
  );
  await expect(page.getByRole('dialog')).toContainText('no such field: title');
  await bench.button('Add tools').click();
  expect(JSON.parse(await copiedTools(page)).slice(-2)).toEqual([
    { name: 'ping', input_schema: { type: 'object', properties: {} }, strict: true },
    { name: 'echo', input_schema: { type: 'object' } },
  ]);
});

test('500 tools are walked by keyboard and filtered, with few rows in the page', async ({ bench, page }) => {
  const tools = Array.from({ length: 500 }, (_, n) => ({
    name: `tool_${n}`,
    input_schema: { type: 'object' },
  }));
  await paste(page, JSON.stringify(tools));
  await bench.button('Add tools').click();
  await toolRow(page, 'tool_0').press('End');
  await expect(toolRow(page, 'web_search')).toBeFocused();
  await page.keyboard.press('ArrowUp');
  await expect(toolRow(page, 'tool_499')).toBeFocused();
  expect(await page.getByLabel(/^Offer /).count()).toBeLessThan(30);
  await page.getByLabel('Filter tools').fill('l_250');
  await expect(page.getByLabel(/^Offer /)).toHaveCount(1);
});

test('a built-in tool comes with its options and its beta header', async ({ bench, page }) => {
  await addBuiltIn(page, 'computer');
  await expect(setupPane(page)).toContainText('Anthropic-schema');
  await expect(bench.inspector).toContainText('computer-use-2025-11-24');
  await page.getByLabel('display_width_px').fill('1280');
  await page.getByLabel('enable_zoom').check();
  await page.getByLabel('Version').selectOption('computer_20250124');
  await expect(page.getByText('Removed enable_zoom')).toBeVisible();
  await expect(bench.inspector).toContainText('computer-use-2025-01-24');
  expect((await nextRequest(page)).tools.at(-1)).toEqual({
    type: 'computer_20250124',
    name: 'computer',
    display_width_px: 1280,
    display_height_px: 768,
  });
  await bench.button('Delete tool').click();
  await expect(bench.inspector).not.toContainText('computer-use');

  await addBuiltIn(page, 'browser_toolset');
  await page.getByLabel('javascript_exec').check();
  expect((await nextRequest(page)).tools.at(-1).configs).toEqual({ javascript_exec: { enabled: true } });
});

test("an MCP toolset brings its server, and the server's token is never stored", async ({ bench, page }) => {
  await addBuiltIn(page, 'mcp_toolset');
  await page.getByLabel('Server URL').fill('https://mcp.example.com');
  await page.getByLabel('authorization_token').fill('planted-one');
  await openTab(page, 'Definition');
  await setEditorText(
    page,
    EDITOR,
    '{"type": "mcp_toolset", "mcp_server_name": "docs", "authorization_token": "planted-two"}',
  );
  await openTab(page, 'Options');
  await expect(page.getByLabel('authorization_token')).toHaveValue('planted-two');
  await bench.button('Delete tool').click();
  expect(await nextRequest(page)).not.toHaveProperty('mcp_servers');
  await bench.button('Undo').click();
  expect((await nextRequest(page)).mcp_servers).toEqual([
    { type: 'url', url: 'https://mcp.example.com', name: 'docs' },
  ]);
  await bench.saved();
  expect(await bench.everythingStored()).not.toContain('planted');
});

test('token costs are estimates until the API counts them, once each', async ({ bench, page }) => {
  const asked: string[] = [];
  const upstream = await startStub(async (request, response) => {
    const { tools } = (await json(request)) as { tools: unknown[] };
    asked.push(JSON.stringify(tools));
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ input_tokens: 300 + 61 * tools.length }));
  });
  const server = await startLoopstep([], { ANTHROPIC_BASE_URL: upstream.origin, ANTHROPIC_API_KEY: 'dummy' });
  try {
    await bench.open(server.url);
    await expect(toolRow(page, 'find_order')).toContainText(/~\d+ tok/);
    await expect(setupPane(page)).toContainText('an estimate');
    await bench.chooseSource('Claude API');
    await expect(setupPane(page)).toContainText('61 tokens a request, counted by the API');
    await expect(setupPane(page).getByText('61 tok', { exact: true })).toHaveCount(2);
    // The API does not count server tools.
    await expect(toolRow(page, 'web_search')).toContainText(/~\d+ tok/);
    expect(asked).toHaveLength(3);
  } finally {
    await server.stop();
    upstream.close();
  }
});
