import { expect } from '@playwright/test';
import { checkBody } from '@/lib/contract/check';
import type { Workbench } from './workbench';

/** The history as the inspector copies it. The test fails if the checker finds anything in it. */
export async function checkedMessages({ page, inspector }: Workbench) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await inspector.getByRole('button', { name: 'Copy' }).click();
  const body = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  const { findings } = checkBody(body, 'record');
  expect(findings.filter(({ path, severity }) => path[0] === 'messages' && severity !== 'advice')).toEqual(
    [],
  );
  return body.messages;
}
