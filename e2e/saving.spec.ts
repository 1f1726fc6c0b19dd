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

test('conversations are renamed, duplicated, and deleted one at a time with undo', async ({
  bench,
  page,
}) => {
  await expect(page.getByRole('contentinfo')).not.toContainText('Saved');
  await bench.press('Step');
  const list = page.getByRole('list', { name: 'Conversations' }).getByRole('listitem');
  await bench.button(/^Conversations:/).click();
  await bench.button('Rename Refund a late order').click();
  await page.getByLabel('Title').fill('Mine');
  await page.keyboard.press('Enter');
  await bench.button('Duplicate Mine').click();
  await expect(list).toHaveCount(2);
  await bench.button('Delete Mine (copy)').dblclick({ delay: 100 });
  await expect(page.getByText('Bin (1)')).toBeVisible();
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

test('a conversation that another tab has deleted says so, and keeps its draft in the bin', async ({
  bench,
  context,
}) => {
  await bench.press('Run');
  await bench.saved();
  const other = new Workbench(await context.newPage());
  await other.open(bench.page.url());
  await other.button(/^Conversations:/).click();
  await other.button('Delete Refund a late order').click();
  await expect(bench.page.getByText('This conversation is in the bin.')).toBeVisible();
  await bench.resultField('issue_refund').fill('a draft');

  await other.page.getByText('Bin (1)').click();
  await other.button('Restore Refund a late order').click();
  await bench.reload();
  await expect(bench.resultField('issue_refund')).toHaveValue('a draft');
});

test("another tab's request is under way until that tab dies", async ({ bench, page, context }) => {
  await page.route('**/api/session', (route) => route.fulfill({ status: 404 }));
  await page.route('https://api.anthropic.com/**', () => {});
  const asked = page.waitForRequest(/\/v1\/messages(\?|$)/);
  await bench.chooseSource('Claude API', 'sk-ant-dummy');
  await bench.button('Step').click();
  await asked;
  await bench.saved();
  const other = new Workbench(await context.newPage());
  await other.open(page.url());
  await other.button(/^Conversations:/).click();
  await other.button('Rename Refund a late order').click();
  await other.page.getByLabel('Title').fill('Mine');
  await other.page.keyboard.press('Enter');
  await expect(bench.button('Conversations: Mine')).toBeVisible();
  await expect(other.timeline).toContainText('is responding in another tab');
  await expect(other.timeline).not.toContainText('stream_cut');

  await (
    await bench.killer()
  )();
  await expect(other.timeline).toContainText('stream_cut');
});

test('Back and a reload lead to the conversation that was there, saved or not', async ({ bench, page }) => {
  await bench.press('Step');
  await bench.saved();
  await bench.openExample('Parallel calls');
  await page.reload();
  await expect(bench.button('Conversations: Parallel calls')).toBeVisible();
  await page.getByRole('link', { name: 'Lessons', exact: true }).click();
  await page.waitForURL('/learn/');
  await page.locator('main li a[href="/learn/contract/"]').click();
  await page.waitForURL('/learn/contract/');
  await expect(bench.button('Step')).toBeVisible();
  await page.goBack();
  await page.goBack();
  await expect(bench.button('Conversations: Parallel calls')).toBeVisible();
  await page.goBack();
  await expect(bench.blocks('tool_use')).toHaveCount(1);
  await page.goForward();
  await expect(bench.button('Conversations: Parallel calls')).toBeVisible();
});

test('a visit gets past a conversation that crashed the last one, or is damaged', async ({
  bench,
  context,
}) => {
  await bench.press('Step');
  await bench.reload();
  await (
    await bench.killer()
  )();
  const next = new Workbench(await context.newPage());
  await next.open();
  await expect(next.page.getByText('froze or crashed')).toBeVisible();
  await expect(next.blocks('tool_use')).toHaveCount(0);
  await next.button('Open it anyway').click();
  await expect(next.blocks('tool_use')).toHaveCount(1);

  await next.page.evaluate(
    () =>
      new Promise((resolve) => {
        const opening = indexedDB.open('loopstep');
        opening.onsuccess = () => {
          const transaction = opening.result.transaction('pages', 'readwrite');
          transaction.objectStore('pages').clear();
          transaction.oncomplete = resolve;
        };
      }),
  );
  await next.reload();
  await expect(next.page.getByText('"Refund a late order" could not be opened')).toBeVisible();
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
