import { expect, test } from 'vitest';
import { figuresOf, shortfallsOf } from './figures';

const tally = (passed, failed, error = 0) => ({ passed, failed, error });
const times = (count, each) => Array.from({ length: count }, () => each);

test('the rate is the mean over cases, and errors are no part of it', () => {
  const { rate, passK, runs } = figuresOf([tally(3, 1), tally(0, 1, 3), tally(0, 0, 4)]);
  expect([rate, runs.error]).toEqual([0.375, 7]);
  expect(passK).toEqual([0.375, 0.5, 0.25, 0]);
  expect(figuresOf([tally(0, 0, 1)]).rate).toBeUndefined();
});

test('where all pass, the interval is Wilson’s for the cases, however many runs there are', () => {
  for (const runs of [1, 50])
    expect(figuresOf(times(10, tally(runs, 0))).interval).toEqual([expect.closeTo(0.7225, 3), 1]);
});

test('pairing finds a small steady gain among cases that differ widely', () => {
  const passes = Array.from({ length: 30 }, (_, index) => index % 9);
  const [before, after] = [0, 1].map((gain) =>
    passes.map((passed) => tally(passed + gain, 10 - passed - gain)),
  );
  expect(figuresOf(after).interval[0]).toBeLessThan(figuresOf(before).interval[1]);
  expect(figuresOf(after, before).againstBaseline).toMatchObject({
    difference: expect.closeTo(0.1),
    verdict: 'better',
  });
  expect(figuresOf(before, after).againstBaseline.verdict).toBe('worse');
  expect(figuresOf(before, before).againstBaseline.verdict).toBe('unclear');
});

test.each([1, 2])('%i cases cannot give a verdict', (count) => {
  const { interval, verdict } = figuresOf(
    times(count, tally(5, 0)),
    times(count, tally(0, 5)),
  ).againstBaseline;
  expect([verdict, interval[0] < 0, interval[1]]).toEqual(['unclear', true, 1]);
});

test('a case with its own threshold is held to that alone', () => {
  const suite = { cases: [{}, { threshold: 0.5 }], variants: [{ threshold: 0.9 }] };
  expect(shortfallsOf(suite, 0, [tally(9, 1), tally(5, 5)])).toEqual([]);
  expect(shortfallsOf(suite, 0, [tally(8, 2), tally(4, 6)]).map((each) => each.case)).toEqual([undefined, 1]);
});
