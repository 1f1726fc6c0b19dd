import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget, Undecided } from './budget';
import { compilePattern } from './pattern';

const matches = (pattern, text, steps = 1_000_000) => compilePattern(pattern)(text, new Budget(steps));

const { patterns } = fc.letrec<Record<string, string>>((tie) => {
  const character = fc.constantFrom('a', 'b', '.', '\\w', '\\s', '[^a]', '\\p{L}', '😀', '\\1', '\\2');
  const group = (...openings) =>
    fc.tuple(fc.constantFrom(...openings), tie('patterns')).map(([opening, inner]) => `${opening}${inner})`);
  const nested = { maxDepth: 2, depthIdentifier: 'groups' };
  const quantifier = fc.constantFrom('', '', '', '*', '+', '?', '*?', '+?', '{2}', '{1,2}', '{2,}', '{0}');
  const element = fc.oneof(
    nested,
    fc.tuple(character, quantifier).map((parts) => parts.join('')),
    fc.constantFrom('^', '$', '\\b'),
    fc.tuple(group('(', '(', '(?:'), quantifier).map((parts) => parts.join('')),
    group('(?=', '(?!', '(?<=', '(?<!'),
  );
  const alternative = fc.array(element, { maxLength: 3 }).map((elements) => elements.join(''));
  return { patterns: fc.array(alternative, { minLength: 1, maxLength: 2 }).map((all) => all.join('|')) };
});

test('it agrees with the engine, in lookarounds and backreferences too', () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom('a', 'a', 'b', ' ', '\n', 'é'), maxLength: 5 }));
  fc.assert(
    fc.property(patterns, fc.boolean(), texts, (inner, isWhole, samples) => {
      const pattern = `${isWhole ? `^(?:${inner})$` : inner}()()`;
      for (const text of samples) expect(matches(pattern, text)).toBe(new RegExp(pattern, 'u').test(text));
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test.each([
  ['^.$', '😀', true],
  ['\\ude00', '😀', false],
  ['(?<=^.)a', '😀a', true],
  ['^(?<quote>["\']).*\\k<quote>$', '"a"', true],
  ['^(?<quote>["\']).*\\k<quote>$', '"a\'', false],
  ['^(?!\\.)(?!.*\\.\\.)[\\w.]+@\\w+\\.[a-z]{2,}$', 'sam.lee@example.com', true],
  ['^(?!\\.)(?!.*\\.\\.)[\\w.]+@\\w+\\.[a-z]{2,}$', 'sam..lee@example.com', false],
  ['^.{1,1000000000}$', 'short', true],
])('%s against %s is %s', (pattern, text, expected) => {
  expect(matches(pattern, text)).toBe(expected);
});

test.each(['^(\\w+\\s?)*$', '(a|a)*b', '^(a*)*$', '^(([a-z])+.)+[A-Z]$', 'a*a*a*a*b'])(
  '%s takes steps in proportion to the text',
  (pattern) => {
    expect(matches(pattern, `${'a'.repeat(2000)}.`, 2000 * 40)).toBe(false);
  },
);

test.each(['^(a*)(a*)(a*)\\1\\2\\3b', '((((){999}){999}){999}){999}'])(
  '%s stops with its budget',
  (pattern) => {
    expect(() => matches(pattern, 'a'.repeat(500), 10_000)).toThrow(Undecided);
  },
);
