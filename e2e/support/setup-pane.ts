import type { Page } from '@playwright/test';
import { copied } from './clipboard';

export const setupPane = (page: Page) => page.getByRole('region', { name: 'Set-up' });

export const openTab = (page: Page, name: string) =>
  setupPane(page).getByRole('tab', { name, exact: true }).click();

export const toolRow = (page: Page, name: string) =>
  page.getByRole('group', { name: 'Tools' }).getByRole('button', { name: new RegExp(`^${name}\\b`) });

export async function addTool(page: Page, how: string) {
  await page.getByRole('button', { name: 'Add tool', exact: true }).click();
  await page.getByRole('menuitem', { name: new RegExp(`^${how}`) }).click();
}

export async function addBuiltIn(page: Page, family: string) {
  await addTool(page, 'Built-in tools');
  await page.getByRole('button', { name: `Add ${family}`, exact: true }).click();
}

export const copiedTools = (page: Page) =>
  copied(page, () => page.getByRole('button', { name: 'Copy tools' }).click());

/** The body of the next request, as the inspector copies it. */
export async function nextRequest(page: Page) {
  const inspector = page.getByRole('region', { name: 'Inspector' });
  await inspector.getByRole('tab', { name: /request/i }).click();
  const copy = inspector.getByRole('button', { name: 'Copy', exact: true });
  return JSON.parse(await copied(page, () => copy.click()));
}
