import { expect } from '@playwright/test';
import { assistant, user } from './support/traces';
import { test, Workbench } from './support/workbench';

test('a half-typed result survives a reload and a closed tab', async ({ bench, context }) => {
  await bench.press('Run');
  await bench.resultField('issue_refund').fill('{"refund_id": "rf_');
  await bench.reload();
  await expect(bench.resultField('issue_refund')).toHaveValue('{"refund_id": "rf_');
  await bench.page.close();

  const later = new Workbench(await context.newPage());
  await later.open();
  await expect(later.resultField('issue_refund')).toHaveValue('{"refund_id": "rf_');
});

test('a tab killed in the middle of a large save leaves the database as it was', async ({
  bench,
  context,
}) => {
  await bench.press('Step');
  await bench.saved();
  const stored = await bench.everythingStored();
  const own = bench.page.url();

  const doomed = new Workbench(await context.newPage());
  await doomed.page.addInitScript(() => {
    let writes = 0;
    // oxlint-disable-next-line typescript/unbound-method
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...args) {
      if (this.name !== 'pages' || ++writes < 5) return put.apply(this, args);
      console.log('Half saved');
      for (;;);
    };
  });
  await doomed.open(own);
  const kill = await doomed.killer();
  const halfSaved = doomed.page.waitForEvent('console', (message) => message.text() === 'Half saved');
  const messages = Array.from({ length: 2000 }, (_, n) => (n % 2 ? assistant : user)(`Message ${n}`));
  await doomed.drop('large.json', JSON.stringify(messages));
  await halfSaved;
  await kill();

  await bench.reload();
  expect(await bench.everythingStored()).toBe(stored);
  await bench.press('Step');
  await bench.reload();
  await expect(bench.blocks('tool_result')).toHaveCount(1);
});

test('conversations are renamed, duplicated, and deleted with undo', async ({ bench, page }) => {
  await expect(page.getByRole('contentinfo')).not.toContainText('Saved');
  await bench.press('Step');
  const list = page.getByRole('list', { name: 'Conversations' }).getByRole('listitem');
  await bench.button(/^Conversations:/).click();
  await bench.button('Rename Refund a late order').click();
  await page.getByLabel('Title').fill('Mine');
  await page.keyboard.press('Enter');
  await bench.button('Duplicate Mine').click();
  await expect(list).toHaveCount(2);
  await bench.button('Delete Mine (copy)').click();
  await expect(list).toHaveCount(1);
  await bench.button('Undo').click();
  await expect(bench.button('Conversations: Mine (copy)')).toBeVisible();

  await bench.reload();
  await expect(bench.blocks('tool_use')).toHaveCount(1);
  await bench.button(/^Conversations:/).click();
  await expect(list).toHaveCount(2);
});

test('two tabs on one conversation follow each other', async ({ bench, context }) => {
  await bench.press('Step');
  await bench.saved();
  const other = new Workbench(await context.newPage());
  await other.open(bench.page.url());
  await other.press('Run');
  await other.resultField('issue_refund').fill('from the other tab');
  await expect(bench.resultField('issue_refund')).toHaveValue('from the other tab');
  await bench.resultField('issue_refund').fill('and back');
  await expect(other.resultField('issue_refund')).toHaveValue('and back');
});

test('two tabs that collide keep both versions', async ({ bench, context }) => {
  await bench.press('Run');
  await bench.saved();
  const deaf = new Workbench(await context.newPage());
  await deaf.page.addInitScript(() =>
    Object.defineProperty(BroadcastChannel.prototype, 'onmessage', { set() {} }),
  );
  await deaf.open(bench.page.url());
  await bench.resultField('issue_refund').fill('first');
  await bench.saved();
  await deaf.resultField('issue_refund').fill('second');
  await expect(deaf.page.getByText('Both versions are kept')).toBeVisible();

  await Promise.all([bench.reload(), deaf.reload()]);
  await expect(bench.resultField('issue_refund')).toHaveValue('first');
  await expect(deaf.resultField('issue_refund')).toHaveValue('second');
});

test('a full disk is reported, and the work is saved once there is room', async ({
  bench,
  page,
  context,
}) => {
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(page.url());
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  await bench.press('Run');
  const text = Array.from({ length: 2000 }, (_, n) => n.toString(36)).join(' ');
  await bench.resultField('issue_refund').fill(text);
  await expect(page.getByText("This browser's storage is full")).toBeVisible();

  await devtools.send('Storage.overrideQuotaForOrigin', { origin });
  await bench.resultField('issue_refund').fill(`${text}!`);
  await bench.reload();
  await expect(bench.resultField('issue_refund')).toHaveValue(`${text}!`);
});

test('a database from a newer version is refused and left as it is', async ({ bench, page }) => {
  await bench.press('Step');
  await bench.saved();
  const countAtVersion = (version) =>
    new Promise((resolve) => {
      const opening = indexedDB.open('loopstep', version);
      opening.onsuccess = () => {
        const count = opening.result.transaction('heads').objectStore('heads').count();
        count.onsuccess = () => resolve(count.result);
        opening.result.close();
      };
    });
  expect(await page.evaluate(countAtVersion, 99)).toBe(1);
  await page.reload();
  await expect(page.getByText('from a newer Loopstep').first()).toBeVisible();
  await bench.press('Step');
  await expect(page.getByText('Your work is not being saved')).toBeVisible();
  expect(await page.evaluate(countAtVersion, 99)).toBe(1);
});
