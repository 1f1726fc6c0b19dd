import { expect, test, vi } from 'vitest';

test("choosing a language keeps another tab's progress", async () => {
  const items = new Map();
  vi.stubGlobal('window', {
    localStorage: { getItem: (key) => items.get(key) ?? null, setItem: items.set.bind(items) },
  });
  const old = await import('./progress');
  vi.resetModules();
  (await import('./progress')).recordProgress('loop', { step: 2 });
  old.chooseLanguage('en');
  expect(JSON.parse(items.get('loopstep:lessons')).state).toEqual({
    language: 'en',
    lessons: { loop: { step: 2 } },
  });
});
