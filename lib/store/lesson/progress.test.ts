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

test('what the first versions stored still opens', async () => {
  const lesson = { title: 'Refunds', lang: 'en', source: '---' };
  const items = new Map([
    [
      'loopstep:lessons',
      '{"state":{"lessons":{"loop":{"step":2,"done":true}},"language":"zh-TW"},"version":0}',
    ],
    ['loopstep:own-lessons', `{"state":{"lessons":{"own-0abcdef":${JSON.stringify(lesson)}}},"version":1}`],
  ]);
  vi.stubGlobal('window', { localStorage: { getItem: (key) => items.get(key) ?? null } });
  vi.resetModules();
  expect((await import('./progress')).useLessonProgress.getState()).toEqual({
    language: 'zh-TW',
    lessons: { loop: { step: 2, done: true } },
  });
  expect((await import('./kept')).useKeptLessons.getState().lessons).toEqual({ 'own-0abcdef': lesson });
});

test.each([
  [['zh-TW', 'en'], 'zh-TW'],
  [['zh-Hant-HK'], 'zh-TW'],
  [['en-GB', 'zh-TW'], 'en'],
  [['fr', 'zh'], 'zh-TW'],
  [['fr'], undefined],
])('of %j the catalogue has %s', async (tags, language) => {
  expect((await import('./progress')).languageAmong(tags)).toBe(language);
});
