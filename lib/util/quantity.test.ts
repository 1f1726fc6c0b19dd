import { expect, test } from 'vitest';
import { formatCompact, formatDuration } from './quantity';

test.each([
  [250, '250 ms'],
  [999.7, '1.0 s'],
  [4200, '4.2 s'],
  [59_990, '1 min'],
  [740_000, '12 min 20 s'],
  [10_790_000, '3 h'],
  [97_200_000, '1 d 3 h'],
])('%d ms reads as %s', (ms, text) => expect(formatDuration(ms)).toBe(text));

test('counts keep three digits', () => {
  expect([950, 31_420, 1_200_000].map(formatCompact)).toEqual(['950', '31.4k', '1.2M']);
});
