import { expect } from '@playwright/test';
import { checkedMessages } from './support/checked-messages';
import { test } from './support/workbench';

async function openFiles(bench, example) {
  await bench.openExample(example);
  await bench.page.getByRole('tab', { name: 'Files' }).click();
}

const textOf = (bench, path) => bench.page.getByRole('textbox', { name: `Text of ${path}` });
const diffOf = (bench) => bench.page.getByRole('region', { name: 'Latest change' });

test('a file made by bash is edited by the text editor, and gone after Back', async ({ bench }) => {
  const report = '/workspace/shop/report.md';
  const totals = '- fern: 36\n- ivy: 21\n- orchid: 24\n';
  await openFiles(bench, 'Bash');
  await bench.press('Run');
  await expect(bench.timeline).toContainText('Ferns brought in 36 euros');
  await checkedMessages(bench);
  await bench.button(report).click();
  await expect(textOf(bench, report)).toHaveValue(`# Sales by plant\n${totals}`);
  await expect(diffOf(bench)).toContainText('+# Sales by plant');

  await diffOf(bench).getByRole('button', { name: 'messages.6' }).click();
  await bench.press('Back');
  await expect(textOf(bench, report)).toHaveValue(totals);
  await expect(textOf(bench, report)).not.toBeEditable();
  await bench.press('Back');
  await bench.press('Back');
  await expect(bench.button(report)).toBeHidden();

  // On a branch from there, the shell is back in its folder and reads the edited file.
  await bench.press('Branch here');
  await bench.button('/workspace/shop/sales.csv').click();
  await textOf(bench, '/workspace/shop/sales.csv').fill('plant,euros\nolive,39\n');
  await bench.press('Step');
  await bench.reload();
  await bench.page.getByRole('tab', { name: 'Files' }).click();
  await expect(diffOf(bench)).toContainText('+- olive: 39');
});

test('the text editor works on an upload, and a deletion can be undone', async ({ bench, page }) => {
  const path = '/workspace/mean.py';
  await openFiles(bench, 'The text editor');
  const chooser = page.waitForEvent('filechooser');
  await bench.button('Upload').click();
  const buffer = Buffer.from('# Mine, é\nmean = total / (len(values) - 1)\n');
  await (await chooser).setFiles({ name: 'mean.py', mimeType: 'text/plain', buffer });
  await bench.button(path).click();
  await expect(textOf(bench, path)).toHaveValue(/Mine/);
  await bench.press('Run');
  await expect(textOf(bench, path)).toHaveValue('# Mine, é\nmean = total / len(values)\n');
  await checkedMessages(bench);

  await bench.button('Delete').click();
  await expect(bench.button(path)).toBeHidden();
  await bench.button('Undo').last().click();
  await expect(textOf(bench, path)).toHaveValue(/total \/ len/);
});

test('memories, and no other files, are carried into a new conversation', async ({ bench, page }) => {
  await openFiles(bench, 'Memory');
  await page.getByRole('textbox', { name: 'New file in /workspace' }).fill('notes/other.txt');
  await page.keyboard.press('Enter');
  await expect(bench.button('/workspace/notes/other.txt')).toBeVisible();
  await bench.press('Run');
  await expect(diffOf(bench)).toContainText('+- Lives in Oslo');
  await checkedMessages(bench);

  await bench.press('New conversation with these memories');
  await expect(bench.blocks('text')).toHaveCount(0);
  await expect(bench.button('/workspace/notes/other.txt')).toBeHidden();
  await bench.button('/memories/user.md').click();
  await expect(textOf(bench, '/memories/user.md')).toHaveValue(/Oslo/);
});
