import { describe, expect, test } from 'vitest';
import { createResultSources } from '@/lib/tools/sources';
import { LESSON_IDS, LESSONS } from './catalogue';
import { lastFailure } from './checks';
import { Player } from './play';
import { standingOf } from './standing';
import { preferredLanguage } from './text';

const player = new Player(createResultSources({}));

/** For each question, how many of its wrong choices get a 400. The rest are accepted, and wrong all the same. */
const REFUSED = {
  contract: [2],
  schemas: [0, 1, 1],
  loop: [0, 1],
  parallel: [0, 2, 0],
  errors: [2],
  'where-tools-run': [0, 1, 1, 0],
  'pause-turn': [3],
  'mixed-turn': [0, 2, 0],
  endings: [1, 0, 1],
  'when-to-use': [0, 0, 0, 0],
  'broken-traces': [2, 1, 1, 1, 1, 1],
};

describe.each(LESSON_IDS)('%s', async (id) => {
  const { default: lesson } = await LESSONS[id].load();

  test('each step has to be earned, and has exactly one way through', async () => {
    const refused = [];
    for (const [index, step] of lesson.entries()) {
      const scene = await player.arriveAt(lesson, index);
      const { start, goal } = scene;
      if (step.isDone) expect(standingOf(scene, goal), step.ask.en).toBe('done');
      expect(step.isDone?.(start), step.ask.en).toBeFalsy();
      if (step.solution) {
        expect(standingOf(scene, start), step.ask.en).toBe('under-way');
        continue;
      }
      const attempts = await Promise.all(step.choices.map((choice) => player.attempt(start, step, choice)));
      const wrong = step.choices.filter((_choice, nth) => !attempts[nth].passed);
      expect(wrong, step.ask.en).toHaveLength(step.choices.length - 1);
      expect(wrong.filter(({ why }) => !why)).toEqual([]);
      refused.push(attempts.filter(({ conversation }) => lastFailure(conversation)?.status === 400).length);
    }
    expect(refused).toEqual(REFUSED[id]);
  });

  test('both languages use the same words of the API', () => {
    const textsIn = (value) =>
      typeof value !== 'object' ? [] : 'en' in value ? [value] : Object.values(value).flatMap(textsIn);
    const codeIn = (text) => new Set(text.match(/`[^`]+`/g));
    for (const text of textsIn(lesson)) {
      expect(codeIn(text['zh-TW']), text.en).toEqual(codeIn(text.en));
    }
  });
});

test.each([
  [['zh-TW', 'en'], 'zh-TW'],
  [['zh-Hant-HK'], 'zh-TW'],
  [['en-GB', 'zh-TW'], 'en'],
  [['fr', 'zh'], 'zh-TW'],
  [['fr'], 'en'],
])('a browser that asks for %j gets %s', (tags, language) => {
  expect(preferredLanguage(tags)).toBe(language);
});
