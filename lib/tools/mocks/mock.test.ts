import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { newTool } from '@/lib/conversation/setup';
import { applyChanges } from '@/lib/conversation/tool-state';
import { schemaMismatches } from '@/lib/protocol/schema';
import { meetsAll } from '../conditions';
import { describeResultSource, RESULT_SOURCES } from '../kinds';
import { createResultSources } from '../sources';
import { FAULTS, withFault } from './faults';
import { withSavedMock } from './save';
import { fillTemplate } from './template';
import { mockWorker } from './worker';

const sources = createResultSources({ runMockJob: (job) => mockWorker.run(job) });
const fixed = (content) => ({ kind: 'fixed', output: { content } });
const mocked = (...rules) => newTool({ name: 'tool' }, { kind: 'rules', rules });
const coded = (code) => mocked({ replies: [{ kind: 'function', code }] });
const ask = (tool, input = {}, state = {}, more = {}, signal = new AbortController().signal) =>
  sources(tool)({ id: 'toolu_1', name: 'tool', input, ...more }, state, signal);

async function contents(tool, ...inputs) {
  const seen = [];
  let state = {};
  for (const input of inputs) {
    const result = await ask(tool, input, state);
    state = applyChanges(state, [result?.changes]);
    seen.push(result?.output.content);
  }
  return seen;
}

describe('rules', () => {
  test('the first match answers and is named; no match is left to the user', async () => {
    const tool = mocked(
      { when: [{ path: 'n', test: 'above', value: 10 }], replies: [fixed('big')] },
      { when: [{ path: 'n', test: 'present' }], replies: [fixed('some')] },
    );
    expect(await contents(tool, { n: 11 }, { n: 1 }, {})).toEqual(['big', 'some', undefined]);
    expect((await ask(tool, { n: 1 })).producer).toBe('mock · rule 2');
  });

  test.each([
    ['repeat-last', 'abbb'],
    ['start-over', 'abab'],
    ['next-rule', 'abzz'],
  ])('a sequence that ends with %s', async (afterLast, expected) => {
    const tool = mocked({ replies: [fixed('a'), fixed('b')], afterLast }, { replies: [fixed('z')] });
    expect((await contents(tool, {}, {}, {}, {})).join('')).toBe(expected);
  });

  test.each([
    ['items.0.sku', 'is', 'A', true],
    ['a.b', 'is', '1', true],
    ['id', 'is', 12345678901234567891n, false],
    ['id', 'above', 12345678901234567889n, true],
    ['city', 'contains', 'YORK', true],
    ['city', 'starts-with', 'york', false],
    ['city', 'below', 5, false],
    ['nothing', 'below', 5, false],
    ['nothing', 'is-not', 5, true],
    ['constructor', 'absent', undefined, true],
    ['', 'contains', 'sku', true],
  ])('%s %s %s', (path, test, value, expected) => {
    const input = { items: [{ sku: 'A' }], 'a.b': 1, id: 12345678901234567890n, city: 'New York' };
    expect(meetsAll(input, [{ path, test, value }])).toBe(expected);
  });

  test('an async reply is running until the model waits for it', async () => {
    const tool = mocked({ replies: [{ ...fixed('done'), async: true }] });
    expect((await ask(tool)).output.running).toBe(true);
    expect((await ask(tool, {}, {}, { resumed: true })).output).toEqual({ content: 'done' });
  });

  test('a delay holds the reply back, and Stop cuts it short', async ({ onTestFinished }) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const tool = mocked({ replies: [{ ...fixed('late'), delayMs: 5000 }] });
    const answered = vi.fn();
    void ask(tool).then(answered);
    await vi.advanceTimersByTimeAsync(4999);
    expect(answered).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(answered).toHaveBeenCalled();

    const controller = new AbortController();
    const stopped = ask(tool, {}, {}, {}, controller.signal);
    controller.abort();
    await expect(stopped).rejects.toThrow('aborted');
  });

  test('an oversized result has the size asked for, up to the limit', async () => {
    const sized = (characters) => ask(mocked({ replies: [{ kind: 'oversized', characters }] }));
    expect((await sized(200_000)).output.content).toHaveLength(200_000);
    expect((await sized(1e12)).output.content).toHaveLength(4_000_000);
  });
});

describe('templates', () => {
  test('JSON stays valid whatever the input holds', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.jsonValue(), (text, value) => {
        const filled = fillTemplate('{"say":"<{{ text }}>","value":{{value}}}', { text, value });
        expect(filled).toBe(JSON.stringify({ say: `<${text}>`, value }));
      }),
      { seed: 1 },
    );
  });

  test('plain text is not escaped, and a value is not filled in again', () => {
    expect(fillTemplate('{{a}} said "{{b}}"{{c}}', { a: '{{b}} $&', b: '"hi"' })).toBe(
      '{{b}} $& said ""hi""',
    );
    expect(fillTemplate('{{a}}', { a: 'text' })).toBe('text');
    expect(fillTemplate('[{{.}}, {{missing}}]', { a: 1 })).toBe('[{"a":1}, null]');
  });
});

describe('fake data', () => {
  const schema = { type: 'object', properties: { id: { type: 'string', format: 'uuid' } }, required: ['id'] };
  const faked = (seed, text = JSON.stringify(schema)) =>
    mocked({ replies: [{ kind: 'fake', schema: text, seed }] });

  test('fits the schema, and follows the seed and the input', async () => {
    const [first, again, other] = await contents(faked(1), { a: 1 }, { a: 1 }, { a: 2 });
    expect(schemaMismatches(schema, JSON.parse(first))).toEqual([]);
    expect(again).toBe(first);
    expect(other).not.toBe(first);
    expect(await contents(faked(2), { a: 1 })).not.toEqual([first]);
  });

  test('a free value is plausible, and a constrained one still fits', async () => {
    const text = { type: 'string' };
    const properties = {
      order_id: text,
      cents: { type: 'array', items: { type: 'integer' }, minItems: 9 },
      debt: { type: 'number', maximum: -1 },
      tags: { type: 'array', items: text, minItems: 2, uniqueItems: true },
      code: { ...text, pattern: '^[A-Z]{3}$' },
      status: { $ref: '#/$defs/status' },
      size: { allOf: [text, { maxLength: 2 }] },
      day: { anyOf: [{ ...text, format: 'date' }] },
    };
    const order = { type: 'object', properties, $defs: { status: { ...text, enum: ['open'] } } };
    const data = JSON.parse((await contents(faked(1, JSON.stringify(order)), { order_id: 'A-7' }))[0]);
    expect(schemaMismatches(order, data)).toEqual([]);
    expect(data).toMatchObject({ order_id: 'A-7', day: expect.stringMatching(/^\d{4}-/) });
    expect(Math.min(...data.cents)).toBeGreaterThanOrEqual(0);
    expect(data.tags[0]).toMatch(/^tags-\d+$/);
  });

  test('a broken schema gives an error result', async () => {
    expect((await ask(faked(1, '{'))).output).toEqual({
      content: expect.stringContaining('result schema'),
      isError: true,
    });
  });
});

describe('functions', () => {
  test('state is carried in changes, so an earlier state gives the earlier answer', async () => {
    const tool = coded(
      'function respond(input, state) { return { n: (state.n = (state.n ?? 0) + input.by) }; }',
    );
    expect(await contents(tool, { by: 1 }, { by: 2 })).toEqual(['{"n":1}', '{"n":3}']);
    expect(await contents(tool, { by: 2 })).toEqual(['{"n":2}']);
  });

  test('tools share `shared`, and not `state`', async () => {
    const { changes } = await ask(
      coded('const respond = (_, state, { shared }) => (state.a = shared.b = "x")'),
    );
    const reader = coded('async function respond(_, state, { shared }) { return [state, shared]; }');
    expect((await ask(reader, {}, changes)).output.content).toBe('[{},{"b":"x"}]');
  });

  test('returning nothing passes the call on', async () => {
    const tool = mocked(
      { replies: [{ kind: 'function', code: 'function respond() {}' }] },
      { replies: [fixed('z')] },
    );
    expect(await contents(tool, {})).toEqual(['z']);
  });

  test('an Error is the result; result() gives blocks; logs are kept', async () => {
    const thrown = await ask(
      coded('function respond() { console.log("at", { a: 1 }); throw new Error("No such order"); }'),
    );
    expect(thrown).toMatchObject({
      output: { content: 'No such order', isError: true },
      logs: ['at {"a":1}'],
    });
    const blocks = await ask(
      coded('const respond = () => result({ content: [{ type: "text", text: "a" }], running: true })'),
    );
    expect(blocks.output).toEqual({ content: [{ type: 'text', text: 'a' }], running: true });
  });

  test('nothing of the host is in reach', async () => {
    const tool = coded(
      'const respond = () => ["fetch", "process", "require", "self", "postMessage"].filter((name) => name in globalThis)',
    );
    expect(await contents(tool, {})).toEqual(['[]']);
  });

  test.each([
    [
      'function respond() { const all = []; for (;;) all.push(new Uint8Array(1e7)); }',
      'memory limit of 64 MB',
    ],
    [
      'function respond() { const all = []; for (;;) all.push("x".repeat(1e5) + all.length); }',
      'memory limit of 64 MB',
    ],
    ['function respond() { return respond() + 1; }', 'stack overflow'],
    ['const respond = () => "x".repeat(5e6)', 'limit of 4,000,000 characters'],
    ['const respond = () => new Promise(() => {})', 'never settles'],
    ['\nfunction respond( {', 'SyntaxError'],
    ['function respond(input) {\n  return input.a.b;\n}', '(line 2)'],
    ['1', 'must define a function named respond'],
  ])('%s gives an error result, and the next call works', async (code, message) => {
    expect((await ask(coded(code))).output).toEqual({
      content: expect.stringContaining(message),
      isError: true,
    });
    expect(await contents(coded('const respond = () => "fine"'), {})).toEqual(['fine']);
  });
});

describe('Save as mock', () => {
  const save = (tool, input, content, name?) => ({
    ...tool,
    source: withSavedMock(tool, input, { content }, name),
  });

  test('the first answer serves any input, and a second loses neither', async () => {
    const once = save(newTool({ name: 'tool' }), { city: 'Oslo' }, 'cold');
    expect(await contents(once, { city: 'Lima' })).toEqual(['cold']);
    const twice = save(save(once, { city: 'Lima' }, 'wet'), { city: 'Lima' }, 'warm');
    expect(await contents(twice, { city: 'Oslo' }, { city: 'Lima' })).toEqual(['cold', 'warm']);
    expect(describeResultSource(twice)).toBe('mock · 2 rules');
  });

  test("a toolset's members are saved one by one", async () => {
    const tool = save(newTool({ type: 'browser_toolset_20260801' }), {}, 'tabs', 'list_tabs');
    expect((await ask(tool, {}, {}, { name: 'list_tabs' })).output.content).toBe('tabs');
    expect(await ask(tool, {}, {}, { name: 'screenshot' })).toBeUndefined();
  });
});

test('a tool with no source goes to its executor, else to the user', () => {
  const executor = async () => undefined;
  const withExecutor = createResultSources({
    runMockJob: vi.fn(),
    sandbox: () => executor,
  });
  const bash = newTool({ type: 'bash_20250124', name: 'bash' });
  const tools = [bash, { ...bash, source: { kind: 'manual' } }, newTool({ name: 'tool' })];
  expect(tools.map(withExecutor)).toEqual([executor, undefined, undefined]);
  expect(tools.map(describeResultSource)).toEqual(['sandbox', 'ask me', 'ask me']);
});

test('after a fault, a sandboxed tool goes back to its sandbox', async () => {
  const sandbox = async () => ({ output: { content: 'ran' }, producer: 'sandbox' });
  const bash = newTool({ type: 'bash_20250124', name: 'bash' });
  const source = createResultSources({ runMockJob: vi.fn(), sandbox: () => sandbox })({
    ...bash,
    source: withFault(bash, FAULTS.error),
  });
  const first = await source({ name: 'bash', input: {} }, {});
  expect(first.output.isError).toBe(true);
  expect((await source({ name: 'bash', input: {} }, first.changes)).producer).toBe('sandbox');
});

test('results are signed with the words that version 1 stored', () => {
  const producers = Object.values(RESULT_SOURCES).map(({ producer }) => producer);
  expect(producers).toEqual(expect.arrayContaining(['you', 'mock', 'sandbox', 'Chromium', 'MCP', 'loop']));
});

test.each([
  [19.9, '19.90', true],
  [1000, '1e3', true],
  [19.9, '19.91', false],
  [0, '', false],
  ['1.10', 1.1, false],
  ['1.1', '1.10', false],
])('whether %j is %j', (price, value, holds) => {
  expect(meetsAll({ price }, [{ path: 'price', test: 'is', value }])).toBe(holds);
});

test.each([
  ['{"t": {{count}}.00, "s": "{{sku}}"}', String.raw`{"t": 3.00, "s": "a\"b"}`],
  ['{"t": -{{digits}}, "u": {{digits}}, "v": 0.{{count}}}', '{"t": -7, "u": "7", "v": 0.3}'],
  ['{"s": "{{sku}}",}', String.raw`{"s": "a\"b",}`],
  ['[{{count}}] "{{sku}}"', '[3] "a"b"'],
])('the template %s', (template, expected) => {
  expect(fillTemplate(template, { count: 3, digits: '7', sku: 'a"b' })).toBe(expected);
});

test.each([
  ['{{n}}.00', 3.5, '3.50'],
  ['{{n}}.00', 3.125, '3.125'],
  ['{{n}}e3', 3.5, '3.5e3'],
  ['{{n}}{{n}}', 4, '44'],
  ['{{n}}.99', 3.5, '"3.5.99"'],
  ['-{{n}}', -2, '"--2"'],
  ['{{n}}.00', 'a"b', String.raw`"a\"b.00"`],
  ['{{n}}.00', undefined, '".00"'],
])('%s with %j stays valid JSON', (number, n, expected) => {
  expect(fillTemplate(`{"total": ${number}, "paid": true}`, { n })).toBe(
    `{"total": ${expected}, "paid": true}`,
  );
});

test('a function that passes a call on keeps its state, whoever answers', async () => {
  const rules = [{ replies: [{ kind: 'function', code: 'function respond(_, state) { state.seen = 1 }' }] }];
  const tool = newTool(
    { type: 'bash_20250124', name: 'bash' },
    { kind: 'rules', rules, otherwise: 'sandbox' },
  );
  const changes = { [`mock:${tool.key}`]: { seen: 1 } };
  expect(await ask(tool)).toEqual({ changes });

  const executed = { output: { content: 'done' }, producer: 'sandbox', changes: { shell: 1 } };
  const withSandbox = createResultSources({
    runMockJob: (job) => mockWorker.run(job),
    sandbox: () => async () => executed,
  });
  const result = await withSandbox(tool)({ input: {} }, {}, new AbortController().signal);
  expect(result).toEqual({ ...executed, changes: { ...changes, shell: 1 } });
});
