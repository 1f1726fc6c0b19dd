import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rewrite, toYaml, valueOfText } from './edit';
import { casesFromPaste } from './prompts';

const TEXT = `# Refunds
request: { model: a,   max_tokens: 1024 }   # cheap
runs: 5 # enough

cases:
  # The usual one
  - name: Late
    prompt: |
      Where is it?
    expect:
      never: [close_account]   # ever

  - { name: Short, prompt: Hi }
# The end
`;

const withCase = (text, index, change) =>
  rewrite(text, (suite) => ({ ...suite, cases: suite.cases.with(index, change(suite.cases[index])) }));

test('an edit leaves every other character as it was', () => {
  expect(rewrite(TEXT, (suite) => ({ ...suite, runs: 7 }))).toBe(TEXT.replace('runs: 5', 'runs: 7'));
  expect(
    withCase(TEXT, 0, (old) => ({ ...old, expect: { never: ['close_account', 'b'], first: 'a' } })),
  ).toBe(TEXT.replace('[close_account]   # ever', '[close_account, "b"]   # ever\n      first: a'));
  const added = (suite) => ({ ...suite, cases: [...suite.cases, { name: 'New', prompt: 'a: b' }] });
  const longer = TEXT.replace('# The end', '  - name: New\n    prompt: "a: b"\n# The end');
  expect(rewrite(TEXT, added)).toBe(longer);
  expect(rewrite(longer, (suite) => ({ ...suite, cases: suite.cases.slice(0, 2) }))).toBe(TEXT);
  expect(rewrite(TEXT.replaceAll('\n', '\r\n'), added)).toBe(longer.replaceAll('\n', '\r\n'));
});

test('a change that an anchor would spread is refused', () => {
  const text = 'cases:\n  - expect: &same { first: a }\n  - expect: *same\n';
  expect(() => withCase(text, 0, () => ({ expect: { first: 'b' } }))).toThrow('anchor');
  expect(withCase(text, 1, () => ({ expect: { first: 'b' } }))).toContain('&same { first: a }');
});

test('entries are found among anchors, empty values, lone pairs and odd keys', () => {
  const text =
    'a: &x !!str "q" # ,]\n1.0:\nd: [ b: 1, {x, y: }, *x , # ]\n ]\ne:\n-\n- &m\n  k: >-\n    text\n\n# end\n';
  expect(rewrite(text, (old) => ({ ...old, d: [...old.d, 2], e: [3, { k: 'text', l: 4 }] }))).toBe(
    text.replace('*x', '*x, 2').replace('\n-\n', '\n- 3\n').replace('text\n', 'text\n  l: 4\n'),
  );
});

test('any text is written so that it reads back', () => {
  const marks = fc.constantFrom(
    ...Array.from('a1.e-:#,[]{}&*!|>?%@`~<"\'\\ \t\r\n\0\x85\u2028\ufeff😀'),
    'null',
    '---',
    '<<',
    '0x',
  );
  fc.assert(
    fc.property(
      fc.string({ unit: marks, maxLength: 5 }),
      fc.double({ noNaN: true, min: -1e15, max: 1e15 }),
      (text, number) => {
        const value = { a: text, [text]: [text, { b: [text, number + 0] }] };
        expect(valueOfText(toYaml(value))).toEqual(value);
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test('large integers keep their digits', () => {
  expect(rewrite('a: 1\n', () => ({ a: 1, id: 12345678901234567890n }))).toBe(
    'a: 1\nid: 12345678901234567890\n',
  );
});

test('any value can be rewritten to any other, and JSON stays JSON', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, null, true, '', 'x', 'no', '1', '# y', 'a\nb', 'a\n', 'a\n\n', ' a\nb', '$& - z: '),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'c d'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  const suite = fc.record({ a: value, b: value }, { noNullPrototype: true });
  fc.assert(
    fc.property(suite, suite, (before, after) => {
      const yaml = rewrite(`# kept\n${toYaml(before)}`, () => after);
      expect(valueOfText(yaml)).toEqual(after);
      expect(yaml).toContain('# kept');
      for (const indent of [0, 2])
        expect(JSON.parse(rewrite(JSON.stringify(before, null, indent), () => after))).toEqual(after);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('pasted lines are prompts, commas and quotes included', () => {
  expect(casesFromPaste('Hello, "you"\r\n\n  Bye; now ').cases).toEqual([
    { name: 'Hello, "you"', prompt: 'Hello, "you"' },
    { name: 'Bye; now', prompt: 'Bye; now' },
  ]);
});

test('a table gives names and expectations', () => {
  expect(casesFromPaste('\uFEFFName,Prompt,tool,never,owner\nA,"One,\ntwo",a b,c,me\n,Hi,none\n')).toEqual({
    form: 'table',
    ignored: ['owner'],
    cases: [
      { name: 'A', prompt: 'One,\ntwo', expect: { calls: [{ tool: 'a' }, { tool: 'b' }], never: ['c'] } },
      { name: 'Hi', prompt: 'Hi', expect: { calls: [], only: true } },
    ],
  });
  expect(casesFromPaste('prompt\ttool\nA, b\tc').cases).toMatchObject([{ prompt: 'A, b' }]);
  expect(() => casesFromPaste('prompt,tool\nA, b,c')).toThrow('Row 2 has more cells');
  expect(() => casesFromPaste('prompt,tool\n"A,c')).toThrow('cannot be read');
});

test.each([
  ['one column', 'Prompt\r\nA, b; c\r\nD\r\n'],
  ['quoted headings', '"prompt","tool"\n"A, b; c",""\n"D",""'],
  ['empty columns and rows', 'prompt;;\r\n"A, b; c";;\r\n;;\r\nD;;\r\n'],
  ['carriage returns alone', 'A, b; c\rD'],
])('a spreadsheet with %s gives its prompts', (_, text) => {
  expect(casesFromPaste(text)).toMatchObject({
    cases: [{ prompt: 'A, b; c' }, { prompt: 'D' }],
    ignored: [],
  });
});
