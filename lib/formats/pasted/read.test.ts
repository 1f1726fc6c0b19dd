import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringifyJson } from '@/lib/protocol/json';
import { toRequestLine } from '../body';
import { Unreadable } from '../limits';
import { asLines, FIRST_REQUEST, open, REQUEST, RESPONSE, SSE } from '../test-support';
import { pastedValues } from './values';

const parsePasted = async (text) => (await pastedValues(text))[0];

const JSON_TEXT = stringifyJson(REQUEST, 2);
const MESSAGES = String.raw`[{'role': 'user', 'content': "What's in 京\u90fd?"},
  {'role': 'assistant', 'content': [ToolUseBlock(type='tool_use', id='toolu_1', caller=None, name='look', input={'id': 12345678901234567890})]},
  {'role': 'user', 'content': ({'type': 'tool_result', 'tool_use_id': 'toolu_1', 'content': 'A\n' '"\x42"'},)}]`;
const DICT = `{'model': 'claude-x', 'max_tokens': 9, 'messages': ${MESSAGES}}`;
const NODE = inspect(REQUEST, { depth: null });

const FORMS = {
  'a Python dict': DICT,
  'a Python call': `import anthropic\nMODEL = "claude-x"  # it's new\nhistory = ${MESSAGES}\nr = client.messages.create(model=MODEL, max_tokens=9, messages=history, timeout=5)\nprint(r)`,
  'an indented Python call': `    with client.beta.messages.stream(**${DICT}) as s:\n        pass`,
  'a Python debug line': `[12:00 - DEBUG] Request options: {'url': '/v1/messages', 'headers': {'X': <anthropic.Omit object at 0x1>}, 'json_data': ${DICT}}`,
  'a dump below a traceback': `Traceback (most recent call last):\n  File "a.py", line 3\n    client.messages.create(model=m,\n${DICT}`,
  'a TypeScript call': `const { messages: _ } = {};\nconst messages: Anthropic.MessageParam[] = ${inspect(REQUEST.messages, { depth: null })};\nawait client.messages.create({ model: \`claude-x\` as const, max_tokens: 9, messages });`,
  "Node's inspect": `request: ${NODE}`,
  'a JavaScript literal without spaces': NODE.replace('model: ', 'model:'),
  "Node's inspect in colour": inspect(REQUEST, { depth: null, colors: true }),
  'a Node debug line': `[log_1a] sending request { url: 'https://x/v1/messages', options: { body: ${NODE} }, retryOf: undefined }`,
  curl: `$ curl https://x/v1/messages \\\n  -H "x-api-key: $KEY" \\\n  --data '${JSON_TEXT.replaceAll("'", "'\\''")}'`,
  "a browser's curl": `curl 'https://x' --data-raw $'${stringifyJson(REQUEST).replace(/[\\']/g, '\\$&')}'`,
  'curl with a here-document': `curl https://x -d @- <<'END'\n${JSON_TEXT}\nEND`,
  'JSON with comments': `// it's mine\n${JSON_TEXT.replace('9,', "9, /* don't ] */").replace(/\]\n\}$/, '],\n}')}`,
  'a fence in prose': `I use {this} [one].\n\`\`\`bash\npip install x\n\`\`\`\n> \`\`\`json\n${JSON_TEXT.replace(/^/gm, '> ')}\n> \`\`\`\nWhy?`,
  'JSON in a string in a string': JSON.stringify(JSON.stringify(JSON_TEXT)),
  'a log line with CRLF': `2026-01-01 [INFO] it's sending ${JSON_TEXT}\n`.replaceAll('\n', '\r\n'),
};

test.each(Object.entries(FORMS))('%s gives the same request as clean JSON', async (_, text) => {
  expect((await open(text)).conversations.map(toRequestLine)).toEqual([stringifyJson(REQUEST)]);
});

test("a call's betas are headers, and an argument that needs running is left out with a note", async () => {
  const { conversations, notes } = await open(
    `c.messages.create(betas=["b"],\n system=load(), messages=${MESSAGES})`,
  );
  expect(conversations[0].branches[0].setup).toMatchObject({ betas: ['b'], params: { messages: [] } });
  expect(notes).toEqual([expect.stringMatching(/`system`. Line 2: `load\(\)`/)]);
});

test.each([
  [inspect(REQUEST), /Line \d+: Node printed `\[Array\]`.*JSON.stringify/],
  [inspect(REQUEST, { depth: null, maxArrayLength: 1 }), /2 more items/],
  [inspect(REQUEST, { depth: null, maxStringLength: 9 }), /more characters/],
  [
    'm = []\nm.append(x)\nclient.messages.create(messages=m)',
    /Line 3: `m` has a value only when the code runs/,
  ],
  ['{"messages": [process.exit(1)]}', /`process.exit\(1\)`/],
  ["{'messages': [__import__('os').system('x')]}", /Loopstep runs none/],
  ['curl https://x -d @body.json', /body\.json/],
  [`a = "${'x'.repeat(999)}"\n${'a = [a, a]\n'.repeat(40)}c.messages.create(messages=a)`, /150 MB/],
  [
    `messages:\n- &a0 xxxxxxxx\n${Array.from({ length: 40 }, (_, i) => `- &a${i + 1} [*a${i}, *a${i}]\n`).join('')}`,
    /150 MB/,
  ],
])('what cannot be had from the text is explained: case %#', async (text, explanation) => {
  await expect(open(text)).rejects.toThrow(explanation);
});

test('a list of tools is read by itself', async () => {
  expect(await parsePasted("tools = [{'name': 'a', 'strict': True}]")).toEqual([{ name: 'a', strict: true }]);
  await expect(parsePasted('[{name: ')).rejects.toThrow('cut off');
});

const SEEDED = { seed: 1, numRuns: 300 };

test('any JSON reads back from what Node prints of it', async () => {
  await fc.assert(
    fc.asyncProperty(fc.json({ maxDepth: 4, stringUnit: 'binary' }), async (text) => {
      const value = {
        value: JSON.parse(text.replaceAll('__proto__', 'proto').replace(/(?<![\d.e"])-0(?![\d.])/g, '0')),
      };
      expect(stringifyJson(await parsePasted(inspect(value, { depth: null })))).toBe(JSON.stringify(value));
    }),
    SEEDED,
  );
});

test('damaged input opens or is refused with a message, and never crashes', async () => {
  const samples = [
    ...Object.values(FORMS),
    SSE,
    asLines([{ request: FIRST_REQUEST, response: RESPONSE }, REQUEST, RESPONSE]),
  ];
  const edit = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', ...'{}[]()"\'`\\,:\n#<$'.split('')));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      async (sample, edits) => {
        const text = edits.reduce(
          (all, [at, length, put]) =>
            all.slice(0, at % all.length) + put + all.slice((at % all.length) + length),
          sample,
        );
        await open(text).catch((error) => expect(error).toBeInstanceOf(Unreadable));
      },
    ),
    { ...SEEDED, numRuns: 1500 },
  );
});

// Each took minutes, when a regular expression went over the run again from every place in it.
test.each([
  ['', '~'],
  ['curl <<', 'a'],
  ['curl <<A', '\n'],
  ['curl ', '<<A\n'],
  ["{'a': ", '\\`'],
])('%j and a long run of %j are refused', async (opening, unit) => {
  await expect(parsePasted(`${opening}${unit.repeat(500_000 / unit.length)}`)).rejects.toThrow(Unreadable);
});
