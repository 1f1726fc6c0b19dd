import Ajv from 'ajv/dist/2020';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLANK_SETUP } from '@/lib/conversation/setup';
import { parseJson, stringifyJson } from '@/lib/protocol/json';
import { locate, readApiError } from './api-error';
import { checkBody, checkRequest, isError } from './check';
import { differences } from './differences';
import { Patch, set } from './edits';
import {
  assistant,
  call,
  exampleBody,
  IMAGE,
  QUESTION,
  result,
  SEARCH_RESULT,
  serverCall,
  THINKING,
  tool,
  user,
  WEB_SEARCH,
} from './examples';
import { repair } from './repair';
import { bodyOf } from './request';
import { RULES } from './rules';

const SEEDED = { seed: 20270102, numRuns: Number(process.env.RUNS ?? 400) };
const LARGE = 2n ** 63n + 1n;

const rounds = fc.array(
  fc.record({
    calls: fc.integer({ min: 1, max: 3 }),
    thinks: fc.boolean(),
    search: fc.constantFrom('none', 'none', 'done', 'deferred'),
    ends: fc.boolean(),
  }),
  { minLength: 1, maxLength: 5 },
);

/** A valid history, in which each result's text is unique. */
function historyOf(plan) {
  const messages = [user('said-first')];
  let owed = [];
  plan.forEach(({ calls, thinks, search, ends }, round) => {
    const ids = Array.from({ length: calls }, (_, index) => `toolu_${round}_${index}`);
    const [server, found] = [
      serverCall({ id: `srvtoolu_${round}` }),
      { ...SEARCH_RESULT, tool_use_id: `srvtoolu_${round}` },
    ];
    const searching = { none: [], done: [server, found], deferred: [server] }[search];
    const thinking = thinks ? [{ ...THINKING, signature: `s${round}` }] : [];
    messages.push(
      assistant(
        ...owed,
        ...thinking,
        'Looking.',
        ...searching,
        ...ids.map((id) => call({ id, input: { city: id, key: LARGE } })),
      ),
    );
    messages.push(user(...ids.map((id) => result({ tool_use_id: id, content: `said-${id}` }))));
    owed = search === 'deferred' ? [found] : [];
    if (ends) messages.push(assistant(...owed.splice(0), 'Done.'), user(`said-${round}`));
  });
  return messages;
}

/** Each takes a copy of the history, the index of a message of results, and that of one result in it. */
const DAMAGE = {
  'lose a result': (messages, at, index) => messages[at].content.splice(index, 1),
  'interrupt a call': (messages, at) => (messages[at] = user('Stop.')),
  'lose a call': (messages, at, index) =>
    (messages[at - 1].content = messages[at - 1].content.filter(
      ({ id }) => id !== messages[at].content[index].tool_use_id,
    )),
  'cut off the start': (messages, at) => messages.splice(0, at),
  'put text first': (messages, at, index) =>
    messages[at].content.splice(index, 0, { type: 'text', text: 'said-note' }),
  'put a message between': (messages, at) => messages.splice(at, 0, user(IMAGE)),
  'deliver late': (messages, at, index) =>
    messages.push(assistant('Waiting.'), user(...messages[at].content.splice(index, 1))),
  'repeat a result': (messages, at, index) => messages[at].content.push({ ...messages[at].content[index] }),
  'repeat a call': (messages, at) => messages[at - 1].content.push({ ...messages[at - 1].content.at(-1) }),
  'change an id': (messages, at, index) => (messages[at].content[index].tool_use_id += 'x'),
  'swap the turns': (messages, at) => messages.splice(at - 1, 2, messages[at], messages[at - 1]),
  'serialise an input': (messages, at) =>
    (messages[at - 1].content.at(-1).input = stringifyJson(messages[at - 1].content.at(-1).input)),
  'return an object': (messages, at, index) =>
    (messages[at].content[index].content = { value: messages[at].content[index].content }),
  'add empty text': (messages, at) => messages[at - 1].content.unshift({ type: 'text', text: '' }),
  'use the wrong role': (messages, at) => (messages[at].role = 'assistant'),
};

const blow = fc.tuple(fc.constantFrom(...Object.keys(DAMAGE)), fc.nat(), fc.nat());

function damaged(plan, blows) {
  const messages = structuredClone(historyOf(plan));
  for (const [kind, which, block] of blows) {
    const replies = [...messages.keys()].filter(
      (at) =>
        messages[at].content[0]?.type === 'tool_result' &&
        messages[at - 1]?.content.at(-1)?.type === 'tool_use',
    );
    const at = replies[which % replies.length];
    if (at !== undefined) DAMAGE[kind](messages, at, block % messages[at].content.length);
  }
  return messages;
}

const bodyWith = (messages, model = 'claude-sonnet-4-6') =>
  exampleBody({ model, tools: [tool(), WEB_SEARCH], messages });
const errorsOf = ({ findings }) =>
  findings.filter(isError).map(({ rule, path }) => `${rule} ${path.join('.')}`);
const sayings = (value) => new Set(stringifyJson(value).match(/said-\w+/g));

test('a valid history has no error, and a repair leaves it alone', () => {
  fc.assert(
    fc.property(rounds, (plan) => {
      const report = checkBody(bodyWith(historyOf(plan)), 'request');
      expect(errorsOf(report)).toEqual([]);
      expect(repair(report).report).toBe(report);
    }),
    SEEDED,
  );
});

test('one blow gives one error', () => {
  // Cutting at a server call, or moving it, is a second fault.
  const plain = rounds.map((plan) => plan.map((round) => ({ ...round, search: 'none' })));
  fc.assert(
    fc.property(plain, blow, (plan, one) => {
      expect(errorsOf(checkBody(bodyWith(damaged(plan, [one])), 'request'))).toHaveLength(1);
    }),
    SEEDED,
  );
});

test('a damaged history is repaired for good, and loses no result, user text or integer', () => {
  const models = fc.constantFrom('claude-sonnet-4-6', 'claude-opus-5-6');
  fc.assert(
    fc.property(rounds, fc.array(blow, { minLength: 1, maxLength: 4 }), models, (plan, blows, model) => {
      const body = bodyWith(damaged(plan, blows), model);
      const printed = stringifyJson(bodyOf(repair(checkBody(body, 'request')).report.request));
      const again = checkBody(parseJson(printed), 'request');
      expect(errorsOf(again)).toEqual([]);
      expect(repair(again).changes).toEqual([]);
      expect(sayings(parseJson(printed))).toEqual(sayings(body));
      expect(printed.includes(String(LARGE))).toBe(stringifyJson(body).includes(String(LARGE)));
    }),
    SEEDED,
  );
});

test('checking step by step finds what checking from cold does', () => {
  fc.assert(
    fc.property(rounds, fc.array(blow, { maxLength: 3 }), (plan, blows) => {
      const messages = damaged(plan, blows);
      for (const length of [...messages.keys(), messages.length, 2]) {
        const [warm, cold] = [messages, structuredClone(messages)].map((list) =>
          checkRequest(BLANK_SETUP, list.slice(0, length), 'request'),
        );
        expect(stringifyJson(warm.findings)).toBe(stringifyJson(cold.findings));
      }
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

function pathsIn(value, path = []) {
  return typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, item]) => {
        const next = [...path, Array.isArray(value) ? Number(key) : key];
        return [next, ...pathsIn(item, next)];
      })
    : [];
}

test('no JSON, put anywhere in a request, makes checking or repair throw', () => {
  const examples = RULES.map((rule) => exampleBody(rule.example));
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, '', [], {}, [null], LARGE, '__proto__', 'constructor', QUESTION, call(), result(), {
      toString: 1,
    }),
  );
  fc.assert(
    fc.property(
      fc.constantFrom(...examples),
      fc.array(fc.tuple(fc.nat(), junk), { maxLength: 3 }),
      fc.jsonValue(),
      (example, changes, whole) => {
        const patch = new Patch();
        const paths = pathsIn(example);
        for (const [which, value] of changes) patch.add({ edits: [set(paths[which % paths.length], value)] });
        for (const body of [patch.applyTo(example), whole]) {
          const report = checkBody(body, 'request', {}, {});
          for (const { apiError = '' } of report.findings) locate(readApiError(apiError), report);
          const repaired = repair(report).report;
          differences(report.request, repaired.request);
          expect(repair(repaired).changes).toEqual([]);
        }
      },
    ),
    { ...SEEDED, numRuns: SEEDED.numRuns * 5 },
  );
});

const { schemas } = fc.letrec((tie) => {
  const operand = fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      'string',
      'integer',
      'object',
      'int',
      ['a'],
      ['string', 'null'],
      [],
      0,
      1.5,
      -1,
      true,
      false,
      null,
    ),
    tie('schemas'),
    fc.array(tie('schemas'), { maxLength: 2 }),
    fc.record({ a: tie('schemas') }),
  );
  const keyword = fc.constantFrom(
    'type',
    'required',
    'properties',
    'items',
    'anyOf',
    'enum',
    'minimum',
    'maximum',
    'minItems',
    'additionalProperties',
    'description',
  );
  return { schemas: fc.dictionary(keyword, operand, { maxKeys: 2, noNullPrototype: true }) };
});

test('schema-syntax agrees with the 2020-12 metaschema', () => {
  const ajv = new Ajv();
  fc.assert(
    fc.property(schemas, (city) => {
      const input_schema = { type: 'object', properties: { city } };
      const report = checkBody(exampleBody({ tools: [tool({ input_schema })] }), 'request');
      expect(errorsOf(report).length === 0).toBe(ajv.validateSchema(input_schema));
      expect(errorsOf(repair(report).report)).toEqual([]);
    }),
    SEEDED,
  );
});
