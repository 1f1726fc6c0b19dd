import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { historyOf } from '@/lib/conversation/history';
import english from '@/lib/messages/en/lesson-links';
import chinese from '@/lib/messages/zh-TW/lesson-links';
import { blocksOf } from '@/lib/protocol/blocks';
import { createResultSources } from '@/lib/tools/sources';
import { builtIn } from './built-in';
import { LESSON_IDS } from './catalogue';
import { checkLesson } from './check';
import { lastFailure } from './judge';
import { Player } from './player';
import { readLesson } from './read';

const sources = createResultSources({});
const faultsOf = async (lesson) => (await checkLesson(lesson, sources)).flatMap(({ faults }) => faults);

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

/** For each step, how each of its choices ends, or else how its solution does. */
async function endingsOf(lesson) {
  const player = new Player(lesson, sources);
  const endings = [];
  for (const [index, { choices }] of lesson.steps.entries()) {
    const scene = await player.arriveAt(index);
    endings.push(await Promise.all(choices?.map((choice) => player.attempt(scene, choice)) ?? [scene.goal]));
  }
  return endings;
}

/** Keys, numbers and flags, without the words. The data in a result is words too. */
function shapeOf(value, key = '') {
  if (['mocks', 'returns', 'content'].includes(key)) return key;
  if (typeof value !== 'object') return typeof value === 'string' ? '' : value;
  return Object.entries(value).map(([key, inner]) => [key, shapeOf(inner, key)]);
}

const textsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);

describe.each(LESSON_IDS)('%s', (id) => {
  const [en, zh] = [builtIn(id, 'en'), builtIn(id, 'zh-TW')];

  test.each([en, zh])('in $lang, each step has to be earned, and has one way through', async (lesson) => {
    expect(await faultsOf(lesson)).toEqual([]);
    for (const { choices, name } of lesson.steps.filter(({ choices }) => choices))
      expect(
        choices.filter(({ why }) => !why),
        name,
      ).toEqual([choices.find(({ right }) => right)]);
    const refused = (await endingsOf(lesson))
      .filter((_ends, index) => lesson.steps[index].choices)
      .map((ends) => ends.filter((end) => lastFailure(end)?.status === 400).length);
    expect(refused).toEqual(REFUSED[id]);
  });

  test('both languages have the same steps, which take the same course', async () => {
    expect(shapeOf(zh)).toEqual(shapeOf(en));
    const courses = async (lesson) =>
      (await endingsOf(lesson))
        .flat()
        .map((end) =>
          historyOf(end).pairing.entries.map(({ role, calls }) => [role, calls.map(({ name }) => name)]),
        );
    expect(await courses(zh)).toEqual(await courses(en));
  });

  test('in Chinese, no words of English are read, sent or received', async () => {
    const messages = (await endingsOf(zh)).flat().flatMap((end) => historyOf(end).messages);
    const texts = textsIn([{ ...zh, source: '' }, messages.map((message) => blocksOf(message))]);
    const prose = texts.map((text) => text.replace(/`[^`]*`|JSON Schema/g, ''));
    expect(prose.filter((text) => /[a-z]{2} [a-z]{2}/i.test(text))).toEqual([]);
  });

  test('the workbench links to it by its title', () => {
    expect([english[`title:${id}`], chinese[`title:${id}`]]).toEqual([en.title, zh.title]);
  });
});

test('the example in the manual is sound', async () => {
  const [, example] = /^````markdown\n(.*?)^````/ms.exec(readFileSync('docs/lessons.md', 'utf8'));
  expect(await faultsOf(readLesson(example))).toEqual([]);
});
