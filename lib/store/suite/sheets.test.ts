import 'fake-indexeddb/auto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { firstExample } from '@/lib/lessons/examples/refund';
import { saveReport, saveRun } from '@/lib/suites/saved';
import { createSuite, isRunningElsewhere, openSuite, sheetOf, showReport, updateSheet } from './sheets';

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

test("another tab's runs are taken up, as running until that tab ends them or is closed", async () => {
  let held = [{ name: 'loopstep:report:first' }];
  vi.stubGlobal('navigator', { locks: { query: async () => ({ held }) } });
  onTestFinished(() => vi.unstubAllGlobals());
  const plan = { models: [], runs: 2, maxRequests: 1 };
  const id = await createSuite({ kind: 'repeat', conversation: firstExample(), plan });
  const saveElsewhere = async (report, index) => {
    await saveRun(report, { index, case: 'none' });
    await saveReport(report);
  };
  const look = async () => {
    await openSuite(id);
    const sheet = sheetOf(id);
    return [sheet.shown, sheet.records.length, isRunningElsewhere(sheet)];
  };

  const first = { id: 'first', suite: id, startedAt: 0 };
  await saveElsewhere(first, 0);
  expect(await look()).toEqual(['first', 1, true]);
  await saveElsewhere({ ...first, ending: { kind: 'finished' } }, 1);
  expect(await look()).toEqual(['first', 2, false]);

  held = [{ name: 'loopstep:report:second' }];
  await saveElsewhere({ id: 'second', suite: id, startedAt: 1 }, 0);
  expect(await look()).toEqual(['second', 1, true]);
  held = [];
  expect(await look()).toEqual(['second', 1, false]);

  await showReport(id, 'first');
  expect(await look()).toEqual(['first', 2, false]);
});
