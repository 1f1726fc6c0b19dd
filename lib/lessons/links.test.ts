import { expect, test } from 'vitest';
import { RULES } from '@/lib/contract/rules';
import { STOP_REASON_NAMES } from '@/lib/protocol/stop-reasons';
import { EXPLAINS, lessonOn } from './links';

test('every stop reason has a lesson', () => {
  expect(STOP_REASON_NAMES.filter((reason) => !lessonOn(reason))).toEqual([]);
});

test('every link is from a rule, a stop reason or a case that the workbench explains', () => {
  const known = [
    ...RULES.map(({ id }) => id),
    ...STOP_REASON_NAMES,
    'send',
    'parallel',
    'mixed-turn',
    'programmatic',
  ];
  expect(known).toEqual(expect.arrayContaining(Object.values(EXPLAINS).flat()));
});
