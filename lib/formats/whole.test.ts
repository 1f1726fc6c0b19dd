import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJson, stringifyJson, tryParseJson } from '@/lib/protocol/json';
import { toRequestLine } from './body';
import { Unreadable } from './limits';
import { readConversations } from './read';
import { asLines, CALLING, FIRST_REQUEST, open, QUESTION, REQUEST, RESPONSE, RESULTS } from './test-support';

const TOOL = { name: 'look', input_schema: { type: 'object' } };
const LONG = {
  ...REQUEST,
  tools: [TOOL],
  messages: [...REQUEST.messages, { role: 'assistant', content: [{ type: 'text', text: 'Two.' }] }, QUESTION],
};
const LINE = stringifyJson(REQUEST);
const QUOTED = `'${LINE.replaceAll("'", "'\\''")}'`;
const LOG = asLines([
  { request: FIRST_REQUEST, response: RESPONSE },
  { request: REQUEST },
  { request: LONG },
]);
const TRACEBACK = `Traceback (most recent call last):
  File "a.py", line 3, in <module>
    client.messages.create(messages=[{"role": "user", "content": prompt}],
anthropic.BadRequestError: Error code: 400 - {'type': 'error', 'error': {'message': 'No.'}}`;

describe("another program's file", () => {
  test.each([
    [[{ filePath: 'a.js', messages: [{ ruleId: 'semi' }], errorCount: 1 }], /an ESLint report/],
    [{ channel: 'a', messages: [{ author: 'b', content: 'Hi' }] }, /not a trace/],
    [{ messages: [] }, /not a trace/],
    [[{ custom_id: 'a', price: 1 }], /not a trace/],
    [{ model: 'claude-x', input: [{ role: 'assistant', content: [], toolCalls: [{}] }] }, /does not know/],
    [{ modelId: 'a', messages: [{ role: 'user', content: 'Hi', at: 1 }] }, /does not know/],
    [
      [
        { name: 'a', role: 'admin' },
        { name: 'c', role: 'user' },
      ],
      /not a trace/,
    ],
    [[{ name: 'deploy', parameters: { branch: 'main' } }], /not a trace/],
    [
      { id: 1, title: 't', model: 'claude-x', messages: [{ ...QUESTION, sentAt: 1 }] },
      /does not know.*--attach/,
    ],
    [[QUESTION, { role: 'assistant', content: '', toolRuns: 1, toolCalls: [{ id: 'a' }] }], /does not know/],
    [{ history: [{ message: QUESTION }, { message: CALLING, toolCallStates: [{}] }] }, /does not know/],
    [asLines([QUESTION, { kind: 'tool_call', name: 'a' }, QUESTION]), /does not know/],
    [{ contents: [{ role: 'user', parts: [{ text: 'Hi' }] }] }, /a Gemini request/],
    [[QUESTION, { role: 'tool-call', content: 'look()' }], /does not know/],
    [[QUESTION, { role: 'user', content: [{ type: 'toolResponse', toolResult: {} }] }], /does not know/],
    [
      { type: 'user', uuid: '1', sessionId: 's', message: { role: 'user', parts: [{ text: 'Hi' }] } },
      /does not know/,
    ],
    [{ steps: [{ response: ['Hi'] }] }, /no conversation/],
    [new Uint8Array([0x50, 0x4b, 3, 4, 0]), /zip archive/],
    [new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0]), /PNG image/],
  ])('is refused: case %#', async (file, reason) => {
    await expect(open(file)).rejects.toThrow(reason);
  });

  test('its shapes inside a request are faults, and stay', async () => {
    const body = { ...REQUEST, messages: [{ role: 'tool', at: 1, content: [{ type: 'tool-result' }] }] };
    expect((await open(body)).conversations.map(toRequestLine)).toEqual([stringifyJson(body)]);
  });

  test('its own fields around a history are not taken for parameters', async () => {
    const { conversations, gaps } = await open({ id: 1, title: 't', system: 'S', messages: [QUESTION] });
    expect([parseJson(toRequestLine(conversations[0])), gaps]).toEqual([
      { system: 'S', messages: [QUESTION] },
      [],
    ]);
  });

  test('calls that were left out beside a request are a gap', async () => {
    expect((await open({ sent: REQUEST, toolResults: [{ id: 'a' }] })).gaps).toHaveLength(1);
  });
});

test('YAML keeps the order of keys and the digits of decimals', async () => {
  const { conversations } = await open(
    'messages:\n- role: assistant\n  content:\n  - type: tool_use\n    input:\n      <<: {a: 1}\n      "310": 0.12345678901234567890123\n      27: [1.0, .5]\n',
  );
  expect(toRequestLine(conversations[0])).toContain('{"a":1,"310":0.12345678901234567890123,"27":[1.0,0.5]}');
});

test.each([
  ['curl after a prompt', `me@box:~/a$ curl https://x -d ${QUOTED}`],
  ['curl in a substitution', `out=$(curl -s https://x -d ${QUOTED})\necho "$out"`],
  ['curl in a quoted substitution', `out="$(curl -s https://x -d ${QUOTED} | jq .)"`],
  ['curl in backticks', `out=\`curl https://x -d ${QUOTED}\``],
  ["Python's bytes", `body=b'${LINE.replace(/[\\']/g, '\\$&').replace('京', '\\xe4\\xba\\xac')}'`],
  ['a body piped to curl', `echo ${QUOTED} | curl https://x -d @-`],
  ['a request below its traceback', `${TRACEBACK}\n${LINE}`],
  ['a request below a fenced traceback', `\`\`\`\n${TRACEBACK}\n\`\`\`\nI sent ${LINE}`],
  [
    'UTF-16',
    new Uint8Array(Buffer.from(`\uFEFF${stringifyJson(REQUEST, 2).replaceAll('\n', '\r\n')}`, 'utf16le')),
  ],
  ['gzipped big-endian UTF-16', new Uint8Array(gzipSync(Buffer.from(`\uFEFF${LINE}\n`, 'utf16le').swap16()))],
])('%s opens whole', async (_, file) => {
  const { conversations, gaps } = await open(file);
  expect([conversations.map(toRequestLine), gaps]).toEqual([[LINE], []]);
});

test.each([
  LINE.replace('12345678901234567890', 'NaN'),
  LINE.replace('12345678901234567890', '-inf'),
  LOG.replaceAll('12345678901234567890', '-Infinity'),
])("Python's non-finite numbers are null, with a note: case %#", async (text) => {
  const { messages, notes, gaps } = await open(text.replaceAll('京都', '[NaN]'));
  expect([messages[0].content, messages[1].content[0].input, gaps]).toEqual([
    "What's in [NaN]?",
    { id: null },
    [],
  ]);
  expect(notes.join()).toContain('as null');
});

test.each(["{'310': 1.50, '27': [10.0]}", '{"310": 1.50, "27": [10.0,],}'])(
  'code keeps order and digits: %s',
  async (input) => {
    const { messages } = await open(LINE.replace('{"id":12345678901234567890}', input));
    expect(stringifyJson(messages)).toContain('{"310":1.50,"27":[10.0]}');
  },
);

test.each([
  [[TOOL]],
  [{ tools: [TOOL] }],
  [[{ type: 'function', function: { name: 'look', parameters: TOOL.input_schema } }]],
  [{ jsonrpc: '2.0', id: 1, result: { tools: [{ name: 'look', inputSchema: TOOL.input_schema }] } }],
])('a list of tools opens as tools: case %#', async (file) => {
  const { format, conversations } = await open(file);
  expect([format, conversations[0].branches[0].setup.tools[0].definition]).toEqual([
    'Tool definitions',
    TOOL,
  ]);
});

test('a skipped line is a gap, which a repair refuses', async () => {
  const inputs = [
    { name: '', blob: new Blob([`${asLines([QUESTION, CALLING])}{"ro\n${asLines([RESULTS])}`]) },
  ];
  expect((await readConversations(inputs)).gaps).toEqual([expect.stringContaining('line 3')]);
  await expect(readConversations(inputs, { whole: true })).rejects.toThrow('Only part was read');
});

test('any damage gives the whole conversation, a marked part, or a refusal', async () => {
  const documents = [LONG, LONG.messages].flatMap((value) => [
    stringifyJson(value),
    stringifyJson(value, 2),
    stringifyJson(value, 1).replace(/^ +/gm, ''),
    inspect(value, { depth: null }),
  ]);
  const samples = [
    ...documents,
    `12:00 INFO sending ${documents[0]}\n12:01 INFO done`,
    `Why?\n\`\`\`json\n${documents[1]}\n\`\`\``,
    `curl https://x -d '${documents[1].replaceAll("'", "'\\''")}'`,
    asLines(LONG.messages),
    LOG,
  ];
  const damage = fc.oneof(
    fc.constant((text, at) => text.slice(at)),
    fc.constant((text, at) => text.slice(0, at)),
    fc
      .constantFrom(...'\n"\'{}[],\\'.split(''))
      .map((put) => (text, at) => text.slice(0, at) + put + text.slice(at)),
    fc.integer({ min: 1, max: 8 }).map((length) => (text, at) => text.slice(0, at) + text.slice(at + length)),
  );
  const messagesIn = (conversation) => {
    // Under a misspelt key they are still all there, in a faulty request.
    const lists = Object.values(parseJson(toRequestLine(conversation))).filter(Array.isArray);
    return Math.max(0, ...lists.map(({ length }) => length));
  };
  const isSound = (text) =>
    text
      .trim()
      .split('\n')
      .every((line) => tryParseJson(line)?.constructor === Object);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...samples), damage, fc.noBias(fc.nat()), async (sample, harm, at) => {
      const text = harm(sample, at % sample.length);
      // What is still valid is another input, and not a damaged one.
      fc.pre(tryParseJson(text) === undefined && !isSound(text));
      const read = await open(text).catch((error) => expect(error).toBeInstanceOf(Unreadable) && undefined);
      if (!read || read.gaps.length > 0) return;
      const longest = Math.max(...read.conversations.map(messagesIn));
      expect(longest, text).toBe(LONG.messages.length);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  "[HumanMessage(content='Hi', additional_kwargs={}), AIMessage(content='Yes', additional_kwargs={})]",
  '[\n  HumanMessage {\n    "content": "Hi",\n    "additional_kwargs": {}\n  },\n  AIMessage {\n    "content": "Yes",\n    "additional_kwargs": {}\n  }\n]',
])("LangChain's printed messages keep their speakers: case %#", async (text) => {
  expect((await open(text)).messages.map(({ role }) => role)).toEqual(['user', 'assistant']);
});

test('an error above the only request is its answer, and above several it is left out', async () => {
  const { conversations, notes } = await open(`${TRACEBACK}\n${LINE}`);
  expect([conversations[0].tree.exchanges[0].failure.message, notes]).toEqual(['No.', []]);
  expect((await open(`${TRACEBACK}\n${LINE}\n${LINE}`)).notes.join()).toContain('Left out an API error');
});
