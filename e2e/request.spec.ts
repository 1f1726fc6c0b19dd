import { expect } from '@playwright/test';
import { codeEditor, setEditorText } from './support/editor';
import { nextRequest, openTab, setupPane } from './support/setup-pane';
import { test } from './support/workbench';

const EDITOR = 'Request parameters';

const choose = (page, name, label) => setupPane(page).getByRole('combobox', { name }).selectOption({ label });

test.beforeEach(({ bench }) => openTab(bench.page, 'Request'));

test('each setting reaches the request, and a new model mends those that it would refuse', async ({
  bench,
  page,
}) => {
  await choose(page, 'Model', 'claude-opus-4-7');
  await page.getByLabel('max_tokens').fill('9000');
  await page.getByLabel('System prompt').fill('Be brief.');
  await choose(page, 'tool_choice', 'tool');
  await choose(page, 'Tool to call', 'issue_refund');
  await page.getByLabel('Parallel tool use').uncheck();
  await choose(page, 'Thinking', 'disabled');
  await choose(page, 'Effort', 'low');
  await choose(page, 'Prompt caching', '1 hour');
  await page.getByLabel('Beta headers').pressSequentially('one-2026, two-2026');
  await expect(bench.inspector).toContainText(/one-2026, ?two-2026/);
  const chosen = await nextRequest(page);
  expect(chosen).toMatchObject({
    model: 'claude-opus-4-7',
    max_tokens: 9000,
    system: 'Be brief.',
    tool_choice: { type: 'tool', name: 'issue_refund', disable_parallel_tool_use: true },
    thinking: { type: 'disabled' },
    output_config: { effort: 'low' },
    cache_control: { type: 'ephemeral', ttl: '1h' },
  });

  await choose(page, 'Model', 'claude-opus-5-6');
  await expect(page.getByText('To suit claude-opus-5-6')).toContainText('thinking is now unset');
  const mended = await nextRequest(page);
  expect([mended.thinking, mended.tool_choice.type]).toEqual([undefined, 'auto']);
  await bench.button('Undo').click();
  expect(await nextRequest(page)).toEqual(chosen);
});

test('odd values and unknown parameters are shown, and outlast edits in the form', async ({ page }) => {
  const odd = {
    model: 'claude-next',
    max_tokens: '100',
    system: [{ type: 'text', text: 'In a block' }],
    tool_choice: 'required',
    thinking: { type: 'deep' },
    metadata: { user_id: 'u1' },
  };
  await setEditorText(page, EDITOR, JSON.stringify(odd));
  await expect(page.getByRole('combobox', { name: 'Model' }).locator(':checked')).toHaveText('claude-next');
  await expect(page.getByRole('combobox', { name: 'tool_choice' }).locator(':checked')).toHaveText(
    'required',
  );
  await expect(setupPane(page).getByRole('group').first()).toContainText('In a block');
  await choose(page, 'Effort', 'high');
  await expect(await codeEditor(page, EDITOR)).toContainText('effort');
  expect(await nextRequest(page)).toMatchObject({ ...odd, output_config: { effort: 'high' } });
});

test('half-typed JSON outlasts a reload, but a token in it does not', async ({ bench, page }) => {
  const opening =
    '{"model": "m", "mcp_servers": [{"url": "https://example.com", "authorization_token": "planted';
  await setEditorText(page, EDITOR, `${opening}"}]}`);
  await bench.saved();
  expect(await bench.everythingStored()).not.toContain('planted');
  await setEditorText(page, EDITOR, opening);
  await bench.reload();
  expect(await bench.everythingStored()).not.toContain('planted');
  await openTab(page, 'Request');
  await expect(await codeEditor(page, EDITOR)).toContainText('authorization_token');
  await expect(setupPane(page)).toContainText('the last valid parameters');
  expect((await nextRequest(page)).mcp_servers).toEqual([{ url: 'https://example.com' }]);
});
