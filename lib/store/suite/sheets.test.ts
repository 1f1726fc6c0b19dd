import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { firstExample } from '@/lib/lessons/examples/refund';
import { saveReport } from '@/lib/suites/saved';
import { createSuite, openSuite, sheetOf, updateSheet } from './sheets';

test('a run that ends while its suite is being opened keeps its ending', async () => {
  const plan = { models: [], runs: 1, maxRequests: 1 };
  const id = await createSuite({ kind: 'repeat', conversation: firstExample(), plan });
  const running = { id: 'report', suite: id, startedAt: 0 };
  const ended = { ...running, ending: { kind: 'finished' } };
  await saveReport(running);
  updateSheet(id, () => ({ reports: [running], controller: new AbortController() }));

  // This is asked just after the database has been read.
  await openSuite(id, () => {
    updateSheet(id, () => ({ reports: [ended], controller: undefined }));
    return true;
  });
  expect(sheetOf(id).reports).toEqual([ended]);
});
