import { expect, test } from 'vitest';
import { profileOf } from '@/lib/profile/profile';
import { call, exchange, logged, prompt, result, results, said, turn } from '@/lib/profile/test-runs';
import { clock, lanesOf, timelineOf, timeTicks } from './lanes';

const [ask, done] = [prompt(10), said('Done.')];
const calls = turn(call('a', 'read'), call('b', 'read'));
const answers = results(result('a', 20), result('b', 20, true));

/** Twenty seconds of work, ten minutes of waiting for the person, and twenty seconds more. */
function timeline(at = (startedAt, durationMs) => ({ startedAt: 1e12 + startedAt, durationMs })) {
  const run = [
    exchange([ask], calls, [], at(0, 5000)),
    exchange([ask, calls, answers], done, [], at(15_000, 5000)),
    exchange([ask, calls, answers, done, prompt(5)], said('Bye.'), [], at(620_000, 20_000)),
  ];
  return timelineOf(profileOf(logged(run)));
}

test('idle time is folded, and the ticks go on from the clock after it', () => {
  const folded = timeline();
  expect(folded.folds).toEqual([{ start: 20_000, end: 22_000, idleMs: 600_000 }]);
  expect([0, 1, 2, 3].map(folded.placeOfRequest)).toEqual([0, 15_000, 22_000, 42_000]);
  const ticks = timeTicks(folded, { start: 0, end: folded.length }, 3);
  expect(ticks.map(({ label }) => label)).toEqual(['0:00', '0:15', '10:30']);
});

test('a tick that would fall in a fold marks its end', () => {
  const ticks = timeTicks(timeline(), { start: 20_500, end: 42_000 }, 2);
  expect(ticks[0]).toEqual({ place: 22_000, label: '10:20' });
});

test("parallel calls share their tool's lane, and the wait is the person's", () => {
  const [person, , read] = lanesOf(timeline(), false).lanes;
  expect(person.marks[1]).toMatchObject({ start: 20_000, end: 22_000 });
  expect(read.marks).toMatchObject([
    { start: 5000, end: 15_000, row: 0, rows: 2, isFailed: false },
    { start: 5000, end: 15_000, row: 1, rows: 2, isFailed: true },
  ]);
});

test('without times, the axis is the order of the requests', () => {
  const ordered = timeline(() => ({}));
  expect(ordered).toMatchObject({ isTimed: false, length: 3, folds: [] });
  expect(ordered.marks.map(({ start }) => Math.floor(start))).toEqual([0, 0, 0, 0, 1, 2, 2]);
});

test('many tools share a lane until all are asked for', () => {
  const many = turn(...Array.from({ length: 12 }, (_, index) => call(`c${index}`, `tool${index}`)));
  const busy = timelineOf(profileOf(logged([exchange([ask], many, [])])));
  expect(lanesOf(busy, false).lanes.at(-1).name).toBe('5 more tools');
  expect(lanesOf(busy, true).lanes).toHaveLength(14);
});

test('the clock shows what its step needs', () => {
  expect([clock(65_000), clock(7_265_000), clock(1250, 100), clock(1250, 10)]).toEqual([
    '1:05',
    '2:01:05',
    '0:01.2',
    '0:01.250',
  ]);
});
