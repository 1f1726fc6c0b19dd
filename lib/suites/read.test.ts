import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020';
import { expect, test } from 'vitest';
import { branchOf } from '@/lib/conversation/conversation';
import { nextRequestOf } from '@/lib/experiments/budget';
import { parseSuite, readSuite } from './read';
import { SUITE_SCHEMA } from './schema';

const HEAD = `request: { model: claude-haiku-5-5, temperature: 0 }
tools:
  - { name: find, description: Old, input_schema: { type: object, properties: { id: { type: string } } } }
  - { name: refund, input_schema: { type: object } }
`;

test('the published schema is the one that the reader uses, and another validator takes it', async () => {
  await expect(`${JSON.stringify(SUITE_SCHEMA, null, 2)}\n`).toMatchFileSnapshot('../../suite.schema.json');
  const fits = new Ajv2020({ strictTypes: false }).compile(SUITE_SCHEMA);
  expect(fits(parseSuite(readFileSync('examples/refunds.suite.yaml', 'utf8')))).toBe(true);
  expect(fits({ cases: [{ promt: 'Hi' }] })).toBe(false);
});

test('a suite of format version 1 opens whole', async () => {
  const { suite } = await readSuite(readFileSync(new URL('fixtures/v1.suite.yaml', import.meta.url), 'utf8'));
  expect(suite.cases).toEqual([{ name: 'Late order' }, { name: 'And B-2210?', threshold: 0.5 }]);
  expect(suite.variants.map(({ name }) => name)).toEqual(['before', 'reworded', 'haiku']);
  const { start, maxRequests } = suite.trialOf({ case: 0, variant: 2 });
  expect([suite.runs, maxRequests, nextRequestOf(start).body.model]).toEqual([5, 10, 'claude-haiku-5-5']);
  expect(branchOf(start).setup.tools[0].source.rules).toEqual([
    {
      when: [{ path: 'order_id', test: 'is', value: 'A-1042' }],
      replies: [{ kind: 'fixed', output: { content: '{"status":"delayed","cents":4900}' } }],
    },
    { when: [], replies: [{ kind: 'fixed', output: { content: 'No such order.', isError: true } }] },
  ]);
});

const expecting = (schema) =>
  `cases:\n  - prompt: Hi\n    expect:\n      calls: [{ tool: find, input_schema: ${schema} }]`;

test.each([
  ['cases:\n  - prompt: Hi\n    expect:\n      nevr: [find]', 8, /Unknown key `nevr`.*mean `never`/],
  ['cases:\n  - { prompt: No, look it up }', 6, /Unknown key `look it up`.*in quotes/],
  ['treshold: 1\ncases: []', 5, /mean `threshold`/],
  ['mocks:\n  find:\n    - reslt: 1\ncases: []', 7, /mean `result`/],
  ['mocks:\n  fnd: { result: 1 }\ncases: []', 6, /`fnd` is not defined.*mean `find`/],
  ['variants:\n  a.b:\n    tools:\n      gone: { description: x }\ncases: []', 8, /`gone` is not defined/],
  [
    'cases:\n  - prompt: Hi\n    expect:\n      calls:\n        - tool: find\n        - tool: pay',
    10,
    /`pay`/,
  ],
  ['cases:\n  - prompt: Hi\n    tools: []\n    expect: { first: find }', 8, /`find` is not defined/],
  ['cases:\n  - prompt: Hi\n    expect: { answer: { matches: "(" } }', 7, /not a regular expression/],
  ['cases:\n  - prompt: Hi\n    expect: {}\n    expect: {}', 8, /duplicate/],
  ['cases:\n  - prompt: Hi\n  - name: Empty', 7, /needs a `prompt`/],
  ['cases:\n  - prompt: Hi\n    tools: ./tools.ts', 7, /command line/],
  ['cases:\n  - prompt: Hi\n    request: { max_token: 5 }', 7, /mean `max_tokens`/],
  ['variants:\n  a: { tools: { find: { descripton: x } } }\ncases: []', 6, /mean `description`/],
  [expecting('{ cents: { maximum: 1 } }'), 8, /belongs under `properties`/],
  [expecting('{ properties: { id: { maximun: 1 } } }'), 8, /mean `maximum`/],
  [expecting('{ required: id }'), 8, /must be a list/],
  ['runs: 0\ncases: []', 5, /at least 1/],
  ['version: 2\nlater: true', 5, /later Loopstep/],
])('%j is refused with its line', async (rest, line, reason) => {
  await expect(readSuite(HEAD + rest)).rejects.toMatchObject({ line, reason: expect.stringMatching(reason) });
});

test('JSON is refused with its line too', () => {
  expect(() => parseSuite(JSON.stringify({ cases: [{ prompt: 'Hi', expct: {} }] }, null, '\t'))).toThrow(
    /^Line 5/,
  );
  expect(() => parseSuite('{"cases": [{\n\t"prompt": "\\"",\n\t"expect": {},\n\t"expect": {}\n}]}')).toThrow(
    /^Line 4.*duplicate/,
  );
});

test('a variant changes, renames, adds and takes away', async () => {
  const { suite } = await readSuite(`${HEAD}mocks: { find: { result: Found } }
variants:
  before:
  after:
    request: { temperature: null }
    tools:
      find: { name: look_up, input_schema: { properties: { id: { description: Its number } } } }
      refund: null
      pay: { input_schema: { type: object } }
cases: [{ prompt: Hi, expect: { first: find, never: [refund] } }, { prompt: Hi }]`);
  const { start, expect: expected } = suite.trialOf({ case: 0, variant: 1 });
  const { tools, temperature } = nextRequestOf(start).body;
  const id = { type: 'string', description: 'Its number' };
  expect(tools).toEqual([
    { name: 'look_up', description: 'Old', input_schema: { type: 'object', properties: { id } } },
    { name: 'pay', input_schema: { type: 'object' } },
  ]);
  expect(temperature).toBeUndefined();
  expect(expected).toEqual({ first: 'look_up', never: ['refund'] });
  expect(branchOf(start).setup.tools[0].source.kind).toBe('rules');
  expect(nextRequestOf(suite.trialOf({ case: 0, variant: 0 }).start).body.temperature).toBe(0);
  expect(suite.cases.map(({ name }) => name)).toEqual(['Hi', 'Hi (2)']);
});
