import { expect } from '@playwright/test';
import { checkBody } from '@/lib/contract/check';
import { nextRequest } from './setup-pane';
import type { Workbench } from './workbench';

/** The history as the inspector copies it. The test fails if the checker finds anything in it. */
export async function checkedMessages({ page }: Workbench) {
  const body = await nextRequest(page);
  const { findings } = checkBody(body, 'record');
  expect(findings.filter(({ path, severity }) => path[0] === 'messages' && severity !== 'advice')).toEqual(
    [],
  );
  return body.messages;
}
