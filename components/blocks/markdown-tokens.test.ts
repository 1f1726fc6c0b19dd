import { expect, test } from 'vitest';
import { tokensOf } from './markdown-tokens';

test.each(['>', '- ', '1. '])('a line of %j is Markdown only to a depth that can be drawn', (marker) => {
  expect(tokensOf(`${marker.repeat(5)}**deep**`)).toHaveLength(1);
  expect(tokensOf(`${marker.repeat(1000)}deep`)).toBeUndefined();
});
