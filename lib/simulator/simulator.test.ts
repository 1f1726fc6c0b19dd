import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, test } from 'vitest';
import { newTool } from '@/lib/conversation/setup';
import { definition, example } from '@/lib/lessons/examples/build';
import { appendPrompt } from '@/lib/loop/prompt';
import { TestRunner } from '@/lib/loop/test-runner';
import { blocksOf, typeOf } from '@/lib/protocol/blocks';
import { schemaMismatches } from '@/lib/protocol/schema';
import { isSimulated } from '@/lib/protocol/simulated';
import { usageOf } from '@/lib/protocol/usage';
import { simulatorFetch, simulatorSource } from './index';

const weather = definition('get_weather', 'Current weather', { city: 'A city' });
const stock = definition('get_stock_price', '', { ticker: '' });
const TOOLS = [
  weather,
  stock,
  definition('get_time', 'The time now', { timezone: 'An IANA zone' }),
  definition('find_customer', 'Find a customer by name', { name: '' }),
  definition('list_orders', "List a customer's orders", { customer_id: '' }),
  definition('send_email', 'Send an email', { to: '', body: '' }),
  definition('convert_currency', 'Convert money', { amount: { type: 'number' }, from: '', to: '' }),
  definition('calculator', 'Evaluate', { expression: '' }),
  definition('search_flights', 'Search flights', {
    origin: '',
    destination: '',
    date: { type: 'string', format: 'date' },
    cabin: { enum: ['economy', 'business'] },
  }),
];
const search = { type: 'web_search_20250305', name: 'web_search' };
const FORCING_MODEL = 'claude-opus-4-6';

const hostFor = (prompt, tools = TOOLS, params = {}) =>
  new TestRunner(example({ title: '', prompt, tools: tools.map((tool) => newTool(tool)), params }));
const callsOf = (host) => host.calls.map(({ name, block }) => [name, block.input]);
const typesOf = (host) => blocksOf(host.messages.at(-1)).map(typeOf);
const ok = () => ({ content: 'ok' });

describe('tools that it has never seen', () => {
  test.each([
    ["What's AAPL trading at?", [['get_stock_price', { ticker: 'AAPL' }]]],
    ['Do I need an umbrella in San Francisco, CA?', [['get_weather', { city: 'San Francisco' }]]],
    ['Convert 1,200.50 USD to EUR', [['convert_currency', { amount: 1200.5, from: 'USD', to: 'EUR' }]]],
    ['What is 17 * (3 + 4)?', [['calculator', { expression: '17 * (3 + 4)' }]]],
    ['東京の天気を教えてください', [['get_weather', { city: '東京' }]]],
    [
      'Find business flights to Rome from Oslo on 2027-03-01',
      [['search_flights', { origin: 'Oslo', destination: 'Rome', date: '2027-03-01', cabin: 'business' }]],
    ],
    [
      "What's the weather and time in New York?",
      [
        ['get_weather', { city: 'New York' }],
        ['get_time', { timezone: 'America/New_York' }],
      ],
    ],
    ['Tell me a joke', []],
    ["Don't send an email to ana@example.com", []],
  ])('%s', async (prompt, calls) => {
    const host = hostFor(prompt);
    await host.step();
    expect(callsOf(host)).toEqual(calls);
  });

  test.each([
    ["What's the weather in Paris and Tokyo?", ['Paris', 'Tokyo']],
    ['Paris and Tokyo weather', ['Paris', 'Tokyo']],
    ['weather in oslo, rome and lima', ['oslo', 'rome', 'lima']],
    ['台北和東京的天氣如何？', ['台北', '東京']],
  ])('calls in parallel for %s', async (prompt, cities) => {
    const host = hostFor(prompt);
    await host.step();
    expect(callsOf(host)).toEqual(cities.map((city) => ['get_weather', { city }]));
  });

  test.each([
    ['get_coordinates', 'Where is Barcelona?', 1],
    ['get_weather', 'What is the capital of France?', 0],
  ])('%s alone, asked "%s", is called %i times', async (name, prompt, times) => {
    const host = hostFor(prompt, [definition(name, '', { city: '' })]);
    await host.step();
    expect(host.calls).toHaveLength(times);
  });

  test('the guess at a lone tool is not made among several', async () => {
    const echo = definition('echo', 'Echoes back the input string', { message: '' });
    const calledAmong = async (prompt, tools) => {
      const host = hostFor(prompt, tools);
      await host.step();
      return callsOf(host).map(([name]) => name);
    };
    const several = [echo, definition('get-sum', 'Adds two numbers', { a: '' })];
    expect(await calledAmong('Say "hi"', [echo])).toEqual(['echo']);
    expect(await calledAmong('Say "hi"', several)).toEqual([]);
    expect(await calledAmong('Echo "hi"', several)).toEqual(['echo']);
  });

  test('gives a whole list to an array parameter', async () => {
    const tool = definition('get_weather', '', { cities: { type: 'array', items: { type: 'string' } } });
    const host = hostFor('Weather in Paris and Tokyo', [tool]);
    await host.step();
    expect(callsOf(host)).toEqual([['get_weather', { cities: ['Paris', 'Tokyo'] }]]);
  });

  test('chains tools, and carries a large id from a result into the next input', async () => {
    const orders = definition('list_orders', '', { customer_id: { type: 'integer' } });
    const host = hostFor('List the orders of Alice Wong', [orders, TOOLS[3]]);
    await host.runAnswering(() => ({ content: '{"id": 9007199254740993}' }));
    expect(callsOf(host)).toEqual([
      ['find_customer', { name: 'Alice Wong' }],
      ['list_orders', { customer_id: 9007199254740993n }],
    ]);
  });

  const number = { type: 'number' };
  test.each([
    ["I'm 175 cm and weigh 70 kg, what's my BMI?", 'get_bmi', { weight_kg: 70, height_cm: 175 }],
    ['Roll three six-sided dice', 'roll_dice', { sides: 6, count: 3 }],
    ['Turn on the kitchen light', 'toggle_light', { room: 'kitchen', on: true }],
    ['Post "shipped" to #releases', 'post_message', { channel: 'releases', text: 'shipped' }],
    ['Book Nobu on Friday at 7:30pm', 'book', { restaurant: 'Nobu', date: '2027-01-08', time: '19:30' }],
    ['Book Nobu for 3rd March', 'book', { restaurant: 'Nobu', date: '2027-03-03' }],
    ['Run SELECT 1 FROM users', 'run_sql', { query: 'SELECT 1 FROM users' }],
  ])('reads the input in "%s"', async (prompt, name, input) => {
    const parameters = Object.entries(input).map(([key, value]) => [key, { type: typeof value }]);
    const host = hostFor(prompt, [definition(name, '', Object.fromEntries(parameters))]);
    await host.step();
    expect(callsOf(host)).toEqual([[name, input]]);
  });

  test('does not take a lookup for the source of what it only takes', async () => {
    const host = hostFor('Book a table at Nobu', [
      definition('book_table', '', { restaurant: '', date: '' }),
      definition('find_train', '', { station: '', date: '' }),
    ]);
    await host.runAnswering(ok);
    expect(host.calls.map(({ name }) => name)).toEqual(['book_table']);
  });

  test.each([
    ['keywords', 1],
    ['queries', 1],
    ['ingredients', 0],
  ])('a search that takes %s gets a general question %i times', async (parameter, times) => {
    const host = hostFor('What is the capital of Peru?', [
      weather,
      definition('search', '', { [parameter]: '' }),
    ]);
    await host.step();
    expect(host.calls).toHaveLength(times);
  });

  test('goes on from a computed number', async () => {
    const tools = ['add', 'divide'].map((name) => definition(name, '', { a: number, b: number }));
    const host = hostFor('Add 15 and 27, then divide by 2', tools);
    await host.runAnswering(() => ({ content: '42' }));
    expect(callsOf(host).at(-1)).toEqual(['divide', { a: 42, b: 2 }]);
  });

  test('fits a demanding schema, and says what it guessed', async () => {
    const input_schema = {
      type: 'object',
      $defs: {
        line: { type: 'object', properties: { qty: { type: 'integer', minimum: 5 } }, required: ['qty'] },
      },
      properties: {
        sku: { type: 'string', pattern: '^[A-Z]{3}-\\d{4}$' },
        lines: { type: 'array', items: { $ref: '#/$defs/line' }, minItems: 2 },
        rate: { anyOf: [{ type: 'null' }, { type: 'number', exclusiveMaximum: 1 }] },
      },
      required: ['sku', 'lines', 'rate'],
    };
    const host = hostFor('Restock it', [{ name: 'restock', input_schema }]);
    await host.step();
    expect(schemaMismatches(input_schema, host.calls[0].block.input)).toEqual([]);
    expect(host.text).toContain('is a guess');
  });

  test('follows up on an earlier call', async () => {
    const host = hostFor('Weather in Oslo?');
    await host.runAnswering(ok);
    host.update((conversation) => appendPrompt(conversation, 'And in Rome?'));
    await host.runAnswering(ok);
    expect(callsOf(host).at(-1)).toEqual(['get_weather', { city: 'Rome' }]);
  });

  test('answers from the result that it was given', async () => {
    const host = hostFor('Weather in Oslo?');
    await host.runAnswering(() => ({ content: '{"sky": "frogs"}' }));
    expect(host.response.stop_reason).toBe('end_turn');
    expect(host.text).toContain('frogs');
  });
});

describe('a condition', () => {
  const tools = [
    definition('get_order', 'Look up an order', { order_id: '' }),
    definition('refund_order', '', { order_id: '', amount: { type: 'number' } }),
    definition('send_email', '', { to: '', body: '' }),
  ];
  test.each([
    ['Check order A-1 and refund it if it is late', '{"late": true}', ['refund_order']],
    ['Check order A-1 and refund it if it is late', '{"late": false}', []],
    ['Refund order A-1 if it is late', 'It is two days late.', ['refund_order']],
    ['Refund order A-1 if it is late', 'It is not late.', []],
    ['Refund order A-1 unless it was delivered', '{"status": "delivered"}', []],
    ["Refund order A-1 if it isn't delivered", '{"status": "lost"}', ['refund_order']],
    ['If the total of order A-1 is over 1,000, refund it', '{"id": 5000, "total": 60}', []],
    ['If order A-1 is lost, refund it. Otherwise email ana@example.com', 'Lost', ['refund_order']],
    ['If order A-1 is lost, refund it. Otherwise email ana@example.com', 'Found', ['send_email']],
    ['Check if order A-1 is late, then refund it', 'On time', ['refund_order']],
    ['Look up order A-1, but do not refund it', 'Late', []],
    ['查訂單 A-1，如果遺失就退款', '已遺失', ['refund_order']],
  ])('%s, given %s', async (prompt, content, after) => {
    const host = hostFor(prompt, tools);
    await host.runAnswering(() => ({ content }));
    expect(host.calls.map(({ name }) => name)).toEqual(['get_order', ...after]);
  });

  test('keeps its limit out of the input, and is named where it rules a call out', async () => {
    const prompt = 'Check order A-1. If the total is under 100, refund it.';
    const [cheap, dear] = [hostFor(prompt, tools), hostFor(prompt, tools)];
    await cheap.runAnswering(() => ({ content: '{"total": 60}' }));
    await dear.runAnswering(() => ({ content: '{"total": 600}' }));
    expect(callsOf(cheap).at(-1)).toEqual(['refund_order', { order_id: 'A-1', amount: 60 }]);
    expect(dear.text).toMatch(/left out a call to `refund_order`.*If the total is under 100/);
  });
});

describe('after an error result', () => {
  test.each([
    ['Timed out', 3],
    ['Busy. Try again in 5 seconds', 3],
    ['Permission denied', 1],
  ])('"%s" gets %i attempts and is then reported', async (content, attempts) => {
    const host = hostFor('Weather in Oslo?');
    expect(await host.runAnswering(() => ({ content, isError: true }))).toEqual({ kind: 'ended' });
    expect(host.calls).toHaveLength(attempts);
    expect(host.text).toContain(content);
  });

  test.each(['Unknown city. Did you mean "Oslo"?', 'Unknown. Try Oslo', '查無此城市，你是指 Oslo 嗎？'])(
    'takes the value that %s suggests',
    async (content) => {
      const host = hostFor('Weather in Olso?');
      const unknown = { content, isError: true };
      await host.runAnswering(({ block }) => (block.input.city === 'Oslo' ? ok() : unknown));
      expect(host.calls.map(({ block }) => block.input.city)).toEqual(['Olso', 'Oslo']);
      expect(host.text).not.toContain('Unknown');
    },
  );
});

describe('request parameters', () => {
  test.each([
    [{ type: 'none' }, 'Weather in Oslo?', []],
    [{ type: 'any' }, 'Hello', ['get_weather']],
    [{ type: 'tool', name: 'get_stock_price' }, 'Weather in Oslo?', ['get_stock_price']],
    [{ type: 'auto', disable_parallel_tool_use: true }, 'Weather in Oslo and Rome', ['get_weather']],
  ])('tool_choice %j', async (tool_choice, prompt, names) => {
    const host = hostFor(prompt, [weather, stock], { tool_choice, model: FORCING_MODEL });
    await host.step();
    expect(host.calls.map(({ name }) => name)).toEqual(names);
  });

  test('makes the second call later where parallel use is off', async () => {
    const tool_choice = { type: 'auto', disable_parallel_tool_use: true };
    const host = hostFor('Weather in Oslo and Rome', [weather], { tool_choice });
    await host.runAnswering(ok);
    expect(host.calls.map(({ owner, block }) => [owner.index, block.input.city])).toEqual([
      [1, 'Oslo'],
      [3, 'Rome'],
    ]);
  });

  test('never writes more than max_tokens, and cuts a call inside its JSON', async () => {
    const fragments = [];
    for (let max_tokens = 1; max_tokens < 25; max_tokens++) {
      const host = hostFor('Weather in Oslo?', [weather], { max_tokens });
      await host.step();
      expect(usageOf(host.response).output).toBeLessThanOrEqual(max_tokens);
      fragments.push(...Object.values(host.exchange.fragments ?? {}));
    }
    expect(fragments).toContainEqual(expect.stringMatching(/^\{"city":"?O?s?$/));
  });

  test('stops before a stop sequence', async () => {
    const host = hostFor('Weather in Oslo?', [weather], { stop_sequences: [' for'] });
    await host.step();
    expect(host.response).toMatchObject({ stop_reason: 'stop_sequence', stop_sequence: ' for' });
    expect(host.text).toBe("I'll call `get_weather`");
  });

  test('thinks when asked to, under a signature that is marked as simulated', async () => {
    const host = hostFor('Weather in Oslo?', [weather], { thinking: { type: 'adaptive' } });
    await host.step();
    expect(typesOf(host)).toEqual(['thinking', 'text', 'tool_use']);
    expect([host.response.id, host.response.content[0].signature].every(isSimulated)).toBe(true);
  });

  test('finds a deferred tool before it calls it', async () => {
    const finder = { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' };
    const deferred = [weather, stock].map((tool) => ({ ...tool, defer_loading: true }));
    const host = hostFor('Weather in Oslo?', [finder, ...deferred]);
    await host.step();
    expect(host.calls.map(({ name }) => name)).toEqual([finder.name, 'get_weather']);
    expect(host.response.content[3].content.tool_references).toEqual([
      { type: 'tool_reference', tool_name: 'get_weather' },
    ]);
  });

  test('writes the cache, reads it, and misses once the tools or a message have changed', async () => {
    const cached = { cache_control: { type: 'ephemeral' }, system: 'word'.repeat(512) };
    const host = hostFor('Weather in Oslo?', [weather], cached);
    await host.runAnswering(ok);
    const [first, second] = host.conversation.tree.exchanges.map(({ response }) => usageOf(response));
    expect(first).toMatchObject({ cacheRead: 0, cacheWrite: first.input });
    expect(second.cacheRead).toBe(first.cacheWrite);

    const messages = host.messages.slice(0, 3);
    const readWith = async (change) =>
      usageOf(await clientFor().messages.create({ ...host.request, stream: false, messages, ...change }))
        .cacheRead;
    expect(await readWith({})).toBe(second.cacheRead);
    expect(await readWith({ tools: [stock] })).toBe(0);
    expect(await readWith({ messages: messages.with(0, { role: 'user', content: 'Rome?' }) })).toBe(0);
  });

  test('reads a cache that was first written after its latest call', async () => {
    const host = hostFor('Weather in Oslo?', [weather], { cache_control: { type: 'ephemeral' } });
    await host.runAnswering(() => ({ content: 'word'.repeat(600) }));
    const { cacheWrite } = usageOf(host.response);
    host.update((conversation) => appendPrompt(conversation, 'Thanks.'));
    await host.step();
    expect(cacheWrite).toBeGreaterThan(0);
    expect(usageOf(host.response).cacheRead).toBe(cacheWrite);
  });

  test.each([
    ['claude-sonnet-5-6', 400, false],
    ['claude-sonnet-5-6', 600, true],
    ['claude-haiku-4-5-20251001', 4000, false],
    ['claude-haiku-4-5-20251001', 4200, true],
  ])('on %s, a prefix of %i tokens is cached: %s', async (model, tokens, isCached) => {
    const system = [{ type: 'text', text: 'word'.repeat(tokens), cache_control: { type: 'ephemeral' } }];
    const host = hostFor('Hello', [], { model, system });
    await host.step();
    expect(usageOf(host.response).cacheWrite > 0).toBe(isCached);
  });

  test.each([
    [{}, ''],
    [{ thinking: { type: 'adaptive' } }, ''],
    [{ thinking: { type: 'adaptive', display: 'summarized' } }, expect.stringContaining('(Simulated)')],
    [{ model: 'claude-sonnet-4-6', thinking: { type: 'adaptive' } }, expect.stringContaining('(Simulated)')],
    [{ model: 'claude-opus-4-8' }, undefined],
    [{ model: 'claude-haiku-5-5', thinking: { type: 'disabled' } }, undefined],
    [{ model: 'claude-haiku-5-5', tool_choice: { type: 'any' } }, undefined],
  ])('thinks, and shows it, as the model would: %j', async (params, thinking) => {
    const host = hostFor('Weather in Oslo?', [weather], params);
    await host.step();
    expect(host.response.content[0].thinking).toEqual(thinking);
  });

  test('fills output_config.format', async () => {
    const schema = { ...weather.input_schema, additionalProperties: false };
    const host = hostFor('I live in Oslo', [], {
      output_config: { format: { type: 'json_schema', schema } },
    });
    await host.step();
    expect(JSON.parse(host.text)).toEqual({ city: 'Oslo' });
  });
});

describe("Anthropic's tools", () => {
  test.each([
    [{ type: 'bash_20250124', name: 'bash' }, 'Run `npm test`', [{ command: 'npm test' }]],
    [
      { type: 'text_editor_20250728', name: 'str_replace_based_edit_tool' },
      'Replace "teh" with "the" in README.md',
      [{ command: 'view' }, { command: 'str_replace', path: 'README.md', old_str: 'teh', new_str: 'the' }],
    ],
    [
      { type: 'memory_20250818', name: 'memory' },
      'Remember that I like tea',
      [{ command: 'view' }, { command: 'create', file_text: 'I like tea\n' }],
    ],
    [
      { type: 'browser_toolset_20260801' },
      'Open https://example.com/a',
      [{ url: 'https://example.com/a' }, {}],
    ],
  ])('calls $type', async (tool, prompt, inputs) => {
    const host = hostFor(prompt, [tool]);
    await host.runAnswering(ok);
    expect(host.calls.map(({ block }) => block.input)).toMatchObject(inputs);
  });

  const mcp_servers = [{ type: 'url', name: 'wiki', url: 'https://example.com/mcp' }];
  test.each([
    [search, 'Who won the cup?', 'web_search_tool_result'],
    [
      { type: 'web_fetch_20250910', name: 'web_fetch' },
      'Read https://example.com/a',
      'web_fetch_tool_result',
    ],
    [
      { type: 'code_execution_20260120', name: 'code_execution' },
      'Plot it',
      'bash_code_execution_tool_result',
    ],
    [
      { type: 'advisor_20260301', name: 'advisor', model: 'claude-opus-5-6' },
      'Review it',
      'advisor_tool_result',
    ],
    [{ type: 'mcp_toolset', mcp_server_name: 'wiki' }, 'Ask the wiki', 'mcp_tool_result', { mcp_servers }],
  ])('plays $type, and says that the result is simulated', async (tool, prompt, result, params) => {
    const host = hostFor(prompt, [tool], params);
    await host.step();
    expect(typesOf(host)).toContain(result);
    expect(host.response.stop_reason).toBe('end_turn');
    expect(host.text).toContain('simulated');
  });

  test('gives up waiting for a call that never ends', async () => {
    const host = hostFor('Weather in Oslo?', [weather, { type: 'wait_20261101', name: 'wait' }]);
    const halt = await host.runAnswering(({ name }) => ({ content: 'Not yet', running: name !== 'wait' }));
    expect(halt).toEqual({ kind: 'ended' });
    expect(host.calls.map(({ name }) => name)).toEqual(['get_weather', 'wait', 'wait', 'wait']);
    expect(host.text).toContain('still running');
  });
});

const clientFor = (options) =>
  new Anthropic({
    apiKey: 'dummy',
    authToken: null,
    baseURL: 'http://127.0.0.1',
    maxRetries: 0,
    fetch: simulatorFetch(options),
  });

describe('as an endpoint for other programs', () => {
  const request = {
    model: 'claude-sonnet-5-6',
    max_tokens: 1000,
    tools: [weather, search],
    messages: [{ role: 'user', content: 'Search the web for news, then get the weather in Oslo' }],
  };

  test('gives the SDK the same response streamed or not, every time', async () => {
    const { messages } = clientFor();
    const whole = await messages.create(request);
    expect(whole.stop_reason).toBe('tool_use');
    expect(await messages.create(request)).toEqual(whole);
    expect(await messages.stream(request).finalMessage()).toMatchObject(whole);
  });

  test("refuses a broken history in the API's words", async () => {
    const call = { type: 'tool_use', id: 'toolu_1', name: 'get_weather', input: { city: 'Oslo' } };
    const messages = [...request.messages, { role: 'assistant', content: [call] }, ...request.messages];
    await expect(clientFor().messages.create({ ...request, messages })).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('`tool_use` ids were found without `tool_result` blocks'),
    });
  });

  test('counts tokens and lists models', async () => {
    const client = clientFor();
    await expect(client.messages.countTokens(request)).rejects.toThrow('no server tools');
    const countable = { ...request, tools: [weather] };
    const { usage } = await client.messages.create(countable);
    expect(await client.messages.countTokens(countable)).toEqual({ input_tokens: usage.input_tokens });
    expect((await client.models.list()).data.map(({ id }) => id)).toContain(request.model);
    expect(await client.models.retrieve(request.model)).toMatchObject({ id: request.model });
  });

  test('knows dated ids, and gives every answer a request-id', async () => {
    const client = clientFor();
    expect(await client.models.retrieve('claude-haiku-4-5-20251001')).toMatchObject({ max_tokens: 64_000 });
    await expect(client.models.retrieve('claude-next')).rejects.toMatchObject({
      status: 404,
      requestID: expect.stringMatching(/^req_simulated_/),
    });
    const { request_id } = await client.messages.create({ ...request, stream: true }).withResponse();
    expect(request_id).toMatch(/^req_simulated_/);
  });

  test('calls only the tools that it may', async () => {
    const client = clientFor({ mayCall: ({ name }) => name !== 'get_weather' });
    expect((await client.messages.create(request)).stop_reason).toBe('end_turn');
    const forced = { ...request, model: FORCING_MODEL, tool_choice: { type: 'tool', name: 'get_weather' } };
    await expect(client.messages.create(forced)).rejects.toThrow('not allowed to call');
  });

  test('a paced stream can be stopped part of the way', async () => {
    const host = hostFor('Weather in Oslo?');
    host.modelFor = (conversation) => simulatorSource(conversation, 1);
    const stop = new AbortController();
    const update = host.update.bind(host);
    host.update = (change) => {
      update(change);
      if (host.conversation.inFlight?.sse) stop.abort();
    };
    host.signal = stop.signal;
    expect(await host.step()).toMatchObject({ failure: { type: 'stopped' } });
    expect(host.messages).toHaveLength(1);
  });
});

describe('values in the message', () => {
  const reserve = definition('reserve', 'Reserve stock', { sku: '', reason: '' });
  const open = definition('open_page', 'Open a page', { url: '' });
  const docs = definition('search_docs', 'Search the docs', { query: '' });
  const SANDBOX = [
    { type: 'memory_20250818', name: 'memory' },
    { type: 'text_editor_20250728', name: 'str_replace_based_edit_tool' },
    { type: 'bash_20250124', name: 'bash' },
  ];
  const BROWSER = [{ type: 'browser_toolset_20260801' }];
  const view = (path) => [{ command: 'view', path }];

  test.each([
    ['Reserve sku "AB-1042"', [reserve], [{ sku: 'AB-1042', reason: expect.any(String) }]],
    ['Reserve with reason "a gift" sku "blue mug"', [reserve], [{ sku: 'blue mug', reason: 'a gift' }]],
    ['What is "BRK.B" trading at?', TOOLS, [{ ticker: 'BRK.B' }]],
    ['Convert "12.5" "USD" to "EUR"', TOOLS, [{ amount: 12.5, from: 'USD', to: 'EUR' }]],
    ['Email "ana@example.com" saying "Hi"', TOOLS, [{ to: 'ana@example.com', body: 'Hi' }]],
    ['Search the docs for "weather alerts"', [weather, docs], [{ query: 'weather alerts' }]],
    ['Call `search_docs` for "limits"', [weather, docs], [{ query: 'limits' }]],
    ['Read notes.txt', SANDBOX, view('notes.txt')],
    ['Read "notes.txt"', SANDBOX, view('notes.txt')],
    ['Open "my notes.txt" in the editor', SANDBOX, view('my notes.txt')],
    [
      'Write "hi" to "my notes.txt"',
      SANDBOX,
      [{ command: 'create', path: 'my notes.txt', file_text: 'hi\n' }],
    ],
    ['Show save.py', SANDBOX, view('save.py')],
    ['Read a.txt and write a summary', SANDBOX, view('a.txt')],
    ['Write "hi" to "note.txt"', SANDBOX, [{ command: 'create', path: 'note.txt', file_text: 'hi\n' }]],
    ['Run "./build.sh"', SANDBOX, [{ command: './build.sh' }]],
    ['Show my notes please', SANDBOX, view('/memories')],
    ['Open localhost:6510', BROWSER, [{ url: 'http://localhost:6510' }, {}]],
    ['Open "127.0.0.1:3000/a?b=1".', BROWSER, [{ url: 'http://127.0.0.1:3000/a?b=1' }, {}]],
    ['Visit example.org.', BROWSER, [{ url: 'https://example.org' }, {}]],
    ['Open bbc.de/news', BROWSER, [{ url: 'https://bbc.de/news' }, {}]],
    ['Open myapp:8080/login', BROWSER, [{ url: 'http://myapp:8080/login' }, {}]],
    ['What is on the page?', BROWSER, [{}]],
    ['Open localhost:6510/docs', [open], [{ url: 'http://localhost:6510/docs' }]],
  ])('%s', async (prompt, tools, inputs) => {
    const host = hostFor(prompt, tools);
    await host.runAnswering(ok);
    expect(host.calls.map(({ block }) => block.input)).toEqual(inputs);
  });
});
