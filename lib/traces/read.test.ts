import { expect, test } from 'vitest';
import { describeTrace } from './read';

test('a suite that lies among traces is skipped', async () => {
  const blob = new Blob(['request: { model: m }\nmocks: { a: [{ kind: fixed }] }\ncases: []\n']);
  const { unread } = await describeTrace([{ name: 'suites/a.suite.yaml', blob }], () => ({}));
  expect(unread).toEqual({ kind: 'skipped', reason: expect.stringContaining('loopstep test') });
});
