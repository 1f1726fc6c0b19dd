import { afterEach, expect, test, vi } from 'vitest';
import { checkBody } from './check';
import { assistant, call, exampleBody, exchange, QUESTION, result, schema, tool, user } from './examples';
import { repair } from './repair';
import { requestSize } from './rules/request-size';
import { thinDescription } from './rules/thin-description';

afterEach(() => vi.restoreAllMocks());

function fail(): never {
  throw new Error('Out of order');
}

const unanswered = () => exampleBody(exchange([call()], ['Stop.']));

function findingsFor(pattern, cities) {
  const messages = cities.flatMap((city, index) => [
    assistant(call({ id: `toolu_${index}`, input: { city } })),
    user(result({ tool_use_id: `toolu_${index}` })),
  ]);
  const tools = [tool({ input_schema: schema({ properties: { city: { pattern } } }) })];
  const { findings } = checkBody(exampleBody({ tools, messages: [QUESTION, ...messages] }), 'request');
  return findings.filter(({ rule }) => rule === 'input-mismatch').map(({ message }) => message);
}

test('a rule that throws says so, and the others still report', () => {
  vi.spyOn(requestSize, 'request').mockImplementation(fail);
  vi.spyOn(thinDescription, 'tool').mockImplementation(() => fail);
  expect(checkBody(structuredClone(unanswered()), 'request').findings).toMatchObject([
    {
      severity: 'warning',
      path: ['tools', 0],
      message: 'The rule `thin-description` failed here: Out of order',
    },
    { severity: 'warning', message: 'The rule `request-size` failed here: Out of order' },
    { severity: 'error', rule: 'missing-result' },
  ]);
});

test('a fix that throws is left out, and the others are applied', () => {
  vi.spyOn(requestSize, 'request').mockReturnValue({ path: ['messages'], message: 'Large.', fix: fail });
  const { changes, caution } = repair(checkBody(unanswered(), 'request'));
  expect(changes).toMatchObject([{ rule: 'missing-result' }]);
  expect(caution).toBe('The fix of `request-size` failed, and was left out: Out of order');
});

test('a pattern that backtracks gets a true verdict', () => {
  const sentence = 'Please refund the late order for this customer and tell them about it today';
  expect(findingsFor('^(\\w+\\s?)*$', [sentence, `${sentence}.`])).toEqual([
    expect.stringContaining('does not match the pattern'),
  ]);
});

test('the inputs of a request share an allowance, and one finding counts those that were not checked', () => {
  const cities = ['b', ...Array(5).fill('a'.repeat(500))];
  expect(findingsFor('^(a*)(a*)(a*)\\1\\2\\3c', cities)).toEqual([
    expect.stringMatching(/could not be checked.*more work than Loopstep allows. Nor could 5 earlier inputs/),
  ]);
});
