import { expect, test } from 'vitest';
import { pastedValues } from './values';

const TOOLS = Array.from({ length: 40 }, (_, index) => ({
  name: `t${index}`,
  input_schema: { type: 'object' },
}));
const LINES = TOOLS.map((tool) => JSON.stringify(tool));

test.each([
  ['one to a line', LINES.join('\n')],
  ['between commas', LINES.join(', ')],
  ['indented, with a last comma', TOOLS.map((tool) => `  ${JSON.stringify(tool, null, 2)},\n`).join('')],
  ['as Python', `${LINES.join(',\n').replaceAll('"', "'")}  # the last`],
])('items without brackets are all read: %s', async (_, text) => {
  expect((await pastedValues(text)).flat()).toEqual(TOOLS);
});

test.each([',\n', '\n'])('a broken item is refused at its line', async (separator) => {
  const text = LINES.with(19, '{"name": "a" "b": 1}').join(separator);
  await expect(pastedValues(text)).rejects.toThrow('Line 20');
});
