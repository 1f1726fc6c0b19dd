import { expect, type Page } from '@playwright/test';

/** What `press` copies. The page writes it a moment later, and the clipboard outlasts a test. */
export async function copied(page: Page, press: () => Promise<void>) {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await press();
  await expect.poll(read).not.toBe('');
  return read();
}
