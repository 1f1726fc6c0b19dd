import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkConversation } from '@/lib/contract/conversation';
import { checkForLive, mendForLive } from '@/lib/contract/live';
import { appendExchange, appendMessage } from '@/lib/conversation/append';
import { branchOf, newConversation, withBranch, withSetup } from '@/lib/conversation/conversation';
import { forkWithEdit } from '@/lib/conversation/edit';
import { historyOf } from '@/lib/conversation/history';
import { withNote } from '@/lib/conversation/notes';
import { record } from '@/lib/conversation/recorder';
import { newTool } from '@/lib/conversation/setup';
import { titleOf } from '@/lib/conversation/title';
import { toHtml } from '@/lib/formats/export/html';
import { packLink } from '@/lib/formats/export/link';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { dataInReport } from '@/lib/formats/report';
import { open } from '@/lib/formats/test-support';
import { parseJson, stringifyJson, tryParseJson } from '@/lib/protocol/json';
import { dimensionsOf } from '@/lib/protocol/media';
import { assembleResponses, parseSse } from '@/lib/protocol/stream';
import { redact } from './redact';
import { forSharing } from './share';
import { parseTerm } from './terms';
import { PLACEHOLDER_IMAGE } from './text';

const base64 = (text, encoding?) => Buffer.from(text, encoding).toString('base64');
const user = (content) => ({ role: 'user', content });
const saying = (...contents) =>
  contents.reduce((sofar, content) => appendMessage(sofar, user(content)), newConversation('T'));
const redacted = (conversation, ...terms) => redact(conversation, terms.map(parseTerm));
const contentOf = (content, ...terms) =>
  redacted(saying(content), ...terms).conversation.tree.messages[0].content;
const PNG = base64(`\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x09\0\0\0\x09${'pixels'.repeat(9)}`, 'latin1');
const JPEG = base64(`\xff\xd8\xff\xe0${'pixels'.repeat(9)}`, 'latin1');
const SIGNATURE = `Eq${'A1b'.repeat(20)}`;

const DELTAS = { text: 'text_delta', thinking: 'thinking_delta', partial_json: 'input_json_delta' };

/** A response that streams `text` in pieces of this size. */
function streamed(conversation, field, text, size, isCut = false) {
  const block = {
    text: { type: 'text', text: '' },
    thinking: { type: 'thinking', thinking: '', signature: SIGNATURE },
    partial_json: { type: 'tool_use', id: 'toolu_9', name: 'look', input: {} },
  }[field];
  const sse = [
    { type: 'message_start', message: { id: 'msg_1', type: 'message', role: 'assistant', content: [] } },
    { type: 'content_block_start', index: 0, content_block: block },
    ...text.match(new RegExp(`[^]{1,${size}}`, 'gu')).map((piece) => ({
      type: 'content_block_delta',
      index: 0,
      delta: { type: DELTAS[field], [field]: piece },
    })),
    ...(isCut ? [] : [{ type: 'content_block_stop', index: 0 }, { type: 'message_stop' }]),
  ]
    .map((event) => `event: ${event.type}\ndata: ${stringifyJson(event)}\n\n`)
    .join('');
  const head = { status: 200, headers: new Headers({ 'content-type': 'text/event-stream' }) };
  return appendExchange(conversation, 'api', branchOf(conversation).setup, record(head, sse, []));
}

const withSetupOf = (conversation, fields) => withSetup(conversation, (setup) => ({ ...setup, ...fields }));
const mocked = (reply) => (conversation, text) =>
  withSetupOf(conversation, {
    tools: [newTool({ name: 'look' }, { kind: 'rules', rules: [{ replies: [reply(text)] }] })],
  });
const beside = (details) => (conversation, text) => appendMessage(conversation, user('Hi'), details(text));
const said = (content) => (conversation, text) => appendMessage(conversation, user(content(text)));
const onBranch = (fields) => (conversation, text) => withBranch(conversation, fields(text));
const atTop = (fields) => (conversation, text) => ({ ...conversation, ...fields(text) });

const HIDING_PLACES = {
  message: said((text) => text),
  input: said((text) => [
    { type: 'tool_use', id: 'toolu_1', name: 'look', input: { deep: [{ type: text }] } },
  ]),
  'key of an input': said((text) => [
    { type: 'tool_use', id: 'toolu_1', name: 'look', input: { [text]: 1 } },
  ]),
  'key of a block': said((text) => [{ type: 'text', text: 'Hi', [text]: 1 }]),
  'type of a block': said((text) => [{ type: text }]),
  'id of a call': said((text) => [{ type: 'tool_result', tool_use_id: text, content: 'Done' }]),
  document: said((text) => [
    { type: 'document', source: { type: 'base64', media_type: 'text/plain', data: base64(text) } },
  ]),
  'text deltas': (conversation, text, size) => streamed(conversation, 'text', text, size),
  'thinking deltas': (conversation, text, size) => streamed(conversation, 'thinking', text, size),
  'input deltas': (conversation, text, size) =>
    streamed(conversation, 'partial_json', JSON.stringify({ text }), size),
  'unfinished stream': (conversation, text, size) =>
    streamed(conversation, 'partial_json', JSON.stringify({ text }).slice(0, -2), size, true),
  'comment in a stream': (conversation, text) =>
    appendExchange(conversation, 'api', branchOf(conversation).setup, {
      sse: `: ${JSON.stringify(text)}\n\ndata: {"type":"message_start"}\n\n`,
    }),
  failure: (conversation, text) =>
    appendExchange(conversation, 'api', branchOf(conversation).setup, {
      failure: { type: 'api_error', message: text, body: { text } },
      requestId: text,
    }),
  'stream as the body of a failure': (conversation, text, size) => {
    const body = streamed(conversation, 'text', text, size).tree.exchanges[0].sse;
    return appendExchange(conversation, 'api', branchOf(conversation).setup, {
      failure: { type: 'api_error', message: 'No', body },
    });
  },
  'other branch': (conversation, text) => {
    const grown = appendMessage(conversation, user(text));
    return forkWithEdit(grown, {
      index: historyOf(grown).path.length - 1,
      message: user('Edited'),
      keepsLater: false,
    });
  },
  'system prompt': (conversation, text) =>
    withSetupOf(conversation, { params: { system: text, metadata: { user_id: text } } }),
  headers: (conversation, text) => withSetupOf(conversation, { betas: [text], version: text }),
  schema: (conversation, text) =>
    withSetupOf(conversation, {
      tools: [newTool({ name: text, input_schema: { properties: { [text]: { enum: [text] } } } })],
    }),
  'tool draft': (conversation, text) =>
    withSetupOf(conversation, { tools: [{ ...newTool({}), draft: text }] }),
  'fixed mock': mocked((text) => ({ kind: 'fixed', output: { content: text } })),
  'function mock': mocked((text) => ({
    kind: 'function',
    code: `const respond = () => ${JSON.stringify(text)};`,
  })),
  'mock state': beside((text) => ({ changes: { 'mock:shared': { [text]: [text] } } })),
  file: beside((text) => ({ changes: { [`file:/tmp/ ${text}`]: { type: 'text', text } } })),
  'binary file': beside((text) => ({
    changes: {
      'file:/a': { type: 'binary', base64: base64(`${'\0'.repeat(40)}${encodeURI(text)} and more\0`) },
    },
  })),
  stamp: beside((text) => ({ stamps: [{ file: text }], extra: { cwd: text }, producers: { [text]: text } })),
  'edited file': onBranch((text) => ({ edits: { 0: { 'file:/a': { type: 'text', text } } } })),
  'branch name': onBranch((text) => ({ name: text })),
  'typed prompt': onBranch((text) => ({ prompt: text })),
  'written turn': onBranch((text) => ({ reply: { text, calls: [{ name: 'look', input: text }] } })),
  'pending result': onBranch((text) => ({
    answers: { toolu_1: { output: { content: text }, producer: 'you', ready: false } },
  })),
  note: (conversation, text) => withNote(conversation, 'note', { text, pins: [{ node: 0, block: 0 }] }),
  title: atTop((text) => ({ title: text })),
  breakpoint: atTop((value) => ({
    breakpoints: [{ id: 'b', enabled: true, kind: 'call', when: [{ path: '', test: 'is', value }] }],
  })),
  script: atTop((text) => ({ simulation: { script: { prompt: text, moves: [{ say: text }] } } })),
  'import note': atTop((text) => ({ imported: { format: 'log', notes: [text] } })),
  'field of a later release': atTop((text) => ({ later: { [text]: { type: text } } })),
};

const WRAPPINGS = {
  sentence: (text) => `Before\n${text} after`,
  json: (text) => JSON.stringify({ value: text }),
  'strict json': (text) =>
    JSON.stringify([text])
      .replaceAll('/', '\\/')
      .replace(/[^ -?A-~]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`),
  url: (text) => `https://example.com/?q=${encodeURIComponent(text)}&page=2`,
  base64: (text) => `data:text/plain;base64,${base64(`It says: ${text} .`)}`,
};

/** The term that should find each. Its `mark` is a part that no escaping changes. */
const SECRETS = [
  (mark) => ({ value: `sk-ant-api03-${mark}${mark}`, terms: [] }),
  (mark) => ({ value: `Authorization: Bearer ${mark}9/x=`, terms: [] }),
  (mark) => ({ value: `ghp_${mark.repeat(4)}`, terms: [] }),
  (mark) => ({ value: `DB_PASSWORD="${mark}7"`, terms: [] }),
  (mark) => ({ value: `josé.${mark}@example.com`, terms: ['emails'] }),
  (mark) => ({ value: `/home/${mark}/work`, terms: ['paths'] }),
  (mark) => ({ value: `C:\\Users\\Ann ${mark}\\notes`, terms: ['paths'] }),
  (mark) => ({ value: `.claude/projects/-Users-${mark}-shop`, terms: ['paths'] }),
  (mark) => ({ value: `"${mark}" é/京都\n😀`, terms: [`"${mark}" é/京都\n😀`] }),
  (mark) => ({ value: `ticket#${mark}`, terms: ['/ticket#\\w+/'] }),
];

/** Every text that a determined reader could get out of a value. It shares no code with the redactor. */
function* textsIn(value) {
  if (value && typeof value === 'object')
    for (const part of Object.entries(value).flat()) yield* textsIn(part);
  if (typeof value !== 'string') return;
  yield value;
  if (value.includes('data: ')) yield* textsIn(assembleResponses(parseSse(value)));
  if (/^[[{]/.test(value)) yield* textsIn(tryParseJson(value));
  const plain = value.replace(/%([\dA-F]{2})|\\+u00([\da-f]{2})|\\+(?=\/)/g, (_, a, b) =>
    (a ?? b) ? String.fromCharCode(parseInt(a ?? b, 16)) : '',
  );
  if (plain !== value) yield* textsIn(plain);
  for (const run of value.match(/[A-Za-z\d+/]{12,}/g) ?? [])
    yield* textsIn(Buffer.from(run, 'base64').toString('latin1'));
}

const holds = (file, mark) => [file, ...textsIn(parseJson(file))].some((text) => text.includes(mark));

test('a planted value is in no file, link or page, wherever and however it was hidden', async () => {
  const planting = fc.tuple(
    fc.constantFrom(...SECRETS),
    fc.stringMatching(/^[a-z]{10}$/),
    fc.array(fc.constantFrom(...Object.keys(WRAPPINGS)), { maxLength: 3 }),
    fc.integer({ min: 1, max: 9 }),
  );
  for (const [place, plant] of Object.entries(HIDING_PLACES)) {
    const property = fc.asyncProperty(planting, async ([secret, letters, wrappings, size]) => {
      const mark = `Zq${letters}`;
      const { value, terms } = secret(mark);
      const planted = plant(
        saying('Hello'),
        wrappings.reduce((text, name) => WRAPPINGS[name](text), value),
        size,
      );
      expect(holds(toLoopstepFile(planted), mark), `${place} holds it at first`).toBe(true);

      const { conversation, matches } = forSharing(planted, {
        terms: terms.map(parseTerm),
        allBranches: true,
      });
      const file = toLoopstepFile(conversation);
      const link = gunzipSync(Buffer.from(await packLink(conversation), 'base64url'));
      const html = await toHtml(conversation, '<!doctype html><title>{{title}}</title>{{data}}');
      for (const bytes of [file, link, gunzipSync(Buffer.from(dataInReport(html), 'base64'))])
        expect(holds(String(bytes), mark), place).toBe(false);
      expect(html).not.toContain(mark);
      expect(matches.length > 0 || place === 'comment in a stream').toBe(true);
      expect((await open(file)).conversations[0].tree.nodes).toHaveLength(planted.tree.nodes.length);
    });
    await fc.assert(property, { seed: 19, numRuns: 10 });
  }
}, 120_000);

describe('texts', () => {
  test.each([
    [
      'a@b.co, {"to":"x\\na@b.co"} %20a%40b.co c@b.co',
      'emails',
      'REDACTED_EMAIL_1, {"to":"x\\nREDACTED_EMAIL_1"} %20REDACTED_EMAIL_1 REDACTED_EMAIL_2',
    ],
    ["請寄給o'neil@b.co謝謝", 'emails', '請寄給REDACTED_EMAIL_1謝謝'],
    ['{"code":"\\n@app.route"}', 'emails', '{"code":"\\n@app.route"}'],
    ['REDACTED_EMAIL_1 is not a@b.co', 'emails', 'REDACTED_EMAIL_1 is not REDACTED_EMAIL_2'],
    [
      '-Users-jo-ng-shop, /Users/jo.ng/shop, /Users/Shared/x',
      'paths',
      '-Users-REDACTED_USER_1-shop, /Users/REDACTED_USER_1/shop, /Users/Shared/x',
    ],
    [
      'c:\\users\\nancy\\tmp C--Users-nancy-app ~nancy/x',
      'paths',
      'c:\\users\\REDACTED_USER_1\\tmp C--Users-REDACTED_USER_1-app ~REDACTED_USER_1/x',
    ],
    ['in /home/ann. See my-home-page', 'paths', 'in /home/REDACTED_USER_1. See my-home-page'],
    ['4111-1111-1111-1111 or 4111111111111111', '4111 1111 1111 1111', 'REDACTED_1 or REDACTED_1'],
    ...['.', '  ', ' - ', '–', '\u2011', '\r\n   ', '&nbsp;'].map((gap) => [
      ['4111', '1111', '1111', '1111'].join(gap),
      '4111111111111111',
      'REDACTED_1',
    ]),
    ['(415) 555-0123, or tel:4155550123', '(415) 555-0123', 'REDACTED_1, or tel:REDACTED_1'],
    ['ann\\_lee@b.co, ann_lee@b.co', 'emails', 'REDACTED_EMAIL_1, REDACTED_EMAIL_1'],
    ['/mnt/c/users/nancy/app', 'paths', '/mnt/c/users/REDACTED_USER_1/app'],
    [
      'DB_PASSWORD=hunter22, so I use hunter22',
      'keys',
      'DB_PASSWORD=REDACTED_KEY_1, so I use REDACTED_KEY_1',
    ],
    ['pg://app:hunter22@db has hunter22', 'keys', 'pg://REDACTED_KEY_1@db has REDACTED_KEY_2'],
    ['DB_PASSWORD=postgres for postgres', 'keys', 'DB_PASSWORD=REDACTED_KEY_1 for postgres'],
    ['ann2 Ann', 'ann', 'REDACTED_1_2 REDACTED_2'],
    ['\x1b[1man\x1b[Kn@b.co\x1b[0m ann@b.co', 'emails', 'REDACTED_EMAIL_1\x1b[0m REDACTED_EMAIL_1'],
    [
      'run --password hunter22x --token=abc123def',
      'keys',
      'run --password REDACTED_KEY_1 --token=REDACTED_KEY_2',
    ],
    [`user_v2_${base64('to ann@example.com')}`, 'emails', `user_v2_${base64('to REDACTED_EMAIL_1')}`],
    [`https://h/u/${base64('to ann@example.com')}`, 'emails', `https://h/u/${base64('to REDACTED_EMAIL_1')}`],
    ['a1b', '/\\d*/', 'aREDACTED_1b'],
    ['card: 12345678, or 12345678', '/(?<=card: )\\d+/', 'card: REDACTED_1, or REDACTED_1'],
    [
      'Bearer a1b2c3d4e5f6g7, that is a1b2c3d4e5f6g7.',
      'keys',
      'Bearer REDACTED_KEY_1, that is REDACTED_KEY_1.',
    ],
    [
      'postgres://app:pw@db/x redis://:pw@db',
      'keys',
      'postgres://REDACTED_KEY_1@db/x redis://REDACTED_KEY_2@db',
    ],
    [
      '-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----\nok',
      'keys',
      'REDACTED_KEY_1\nok',
    ],
    ['X_sk-ant-api03-abcdefgh AKIAIOSFODNN7EXAMPLE', 'keys', 'X_REDACTED_KEY_1 REDACTED_KEY_2'],
  ])('%s', (text, term, expected) => expect(contentOf(text, term)).toBe(expected));

  test.each([
    'apiKey = process.env.S3_KEY; password: string; token = sha256sum(x)',
    'the task-ant-colony-optimisation-run and a Bearer token',
    'Bearer REDACTED_KEY_1',
  ])('%s holds no key', (text) => expect(contentOf(text)).toBe(text));

  test('placeholders outlast a second redaction', () => {
    const text = '-Users-REDACTED_USER_1-shop, REDACTED_12';
    expect(contentOf(text, 'paths', '/\\d+/', 'act')).toBe(text);
  });

  test('overlapping matches leave no part of either', () => {
    expect(contentOf('Ann Lee Street, ann@lee.org', 'Ann Lee', 'Lee Street', 'emails', 'lee.org')).toBe(
      'REDACTED_1REDACTED_2, REDACTED_EMAIL_1',
    );
  });

  test('a field is a key by its name, and so is one that the user gave', () => {
    const input = { api_key: 'f00dfeed99', token: 'forgotten', note: 'use open sesame' };
    const { conversation } = redact(saying([{ type: 'tool_use', input }]), [], ['open sesame', '']);
    expect(conversation.tree.messages[0].content[0].input).toEqual({
      api_key: 'REDACTED_KEY_1',
      token: 'forgotten',
      note: 'use REDACTED_KEY_2',
    });
  });

  test('a term that cannot work is refused, and one that finds nothing is named', () => {
    expect(() => parseTerm('/(a/')).toThrow('/(a/ is not a regular expression: Unterminated group.');
    expect(() => parseTerm(' ')).toThrow('empty');
    expect(redacted(saying('a@b.co'), 'email', 'emails', 'b.co').unmatched).toEqual([parseTerm('email')]);
  });
});

test('a number is found as it was written, and JSON in a string still parses', () => {
  const card = '4111111111111111';
  const inner = `{"card":${card},"all":[1.50,-${card}]}`;
  const input = `{"9":1.50,"1":${card},"big":${card}222,"exact":0.10${card}0,"text":${JSON.stringify(JSON.stringify({ inner }))}}`;
  const [block] = contentOf([{ type: 'tool_use', input: parseJson(input) }], card);
  expect(stringifyJson(block.input)).toMatch(
    /^{"9":1.50,"1":"REDACTED_1","big":"REDACTED_1_222","exact":"0.10REDACTED_1_0"/,
  );
  expect(JSON.parse(block.input.text).inner).toBe('{"card":"REDACTED_1","all":[1.50,"-REDACTED_1"]}');
});

test('each match is listed with its count and its places', () => {
  const conversation = streamed(
    withBranch(saying('Hi', 'a@b.co, a@b.co'), { prompt: 'a@b.co' }),
    'text',
    'To a@b.co',
    2,
  );
  const [{ value, count, places }] = redacted(conversation, 'emails').matches;
  expect([value, count, [...places]]).toEqual(['a@b.co', 5, ['messages.1', 'messages.2', 'sse', 'prompt']]);
});

test('a conversation without a match keeps its very rows', () => {
  const conversation = streamed(saying('Hi'), 'thinking', 'Well now', 2);
  expect(redacted(conversation, 'emails').conversation.tree).toBe(conversation.tree);
});

test('nothing that was worked out from the original is reused for the redacted conversation', () => {
  const original = saying('a@b.co');
  historyOf(original);
  const { conversation } = redacted(original, 'emails');
  expect(historyOf(conversation).messages).toEqual([user('REDACTED_EMAIL_1')]);
  expect(conversation.tree.nodes[0]).not.toBe(original.tree.nodes[0]);
});

test('a redacted stream still assembles to its response, and one that broke off keeps no half of a value', () => {
  const { tree } = redacted(
    streamed(saying('Hi'), 'partial_json', '{"to":"a@b.co"}', 3),
    'emails',
  ).conversation;
  expect(assembleResponses(parseSse(tree.exchanges[0].sse))[0].response.content).toEqual(
    tree.messages[1].content,
  );
  const cut = streamed(saying('Use 4111 1111 1111 1111'), 'text', 'I will use 4111 1111 111', 3, true);
  expect(toLoopstepFile(redacted(cut, '4111 1111 1111 1111').conversation)).not.toContain('4111 ');
});

test('a title that ends in the middle of a value is made again', () => {
  const prompt = `${'word '.repeat(15)}zq9@example.com`;
  const { conversation } = redacted(
    { ...saying(prompt), title: `${titleOf(user(prompt))} (copy)` },
    'emails',
  );
  expect(conversation.title).toBe(`${'word '.repeat(15)}REDA… (copy)`);
});

test('signatures go once the history has changed, and the thinking is then dropped on the way to the API', () => {
  const original = appendMessage(streamed(saying('I am a@b.co'), 'thinking', 'Well now', 3), user('Go on'));
  const { conversation } = redacted(original, 'emails');
  expect(toLoopstepFile(conversation)).not.toContain(SIGNATURE);
  expect(checkConversation(conversation).map(({ rule }) => rule)).toEqual(
    checkConversation(original).map(({ rule }) => rule),
  );
  expect(checkForLive(conversation).findings[0].message).toContain('Redaction took the signature');
  expect(stringifyJson(historyOf(mendForLive(conversation).conversation).messages)).not.toContain('thinking');
});

describe('images', () => {
  const image = (source) => ({ type: 'image', source });
  const jpeg = image({ type: 'base64', media_type: 'image/jpeg', data: JPEG });
  const content = [
    jpeg,
    image({ type: 'url', url: 'https://example.com/pixels.png' }),
    { type: 'document', source: { type: 'content', content: [jpeg] } },
    {
      type: 'text',
      text: `![](data:image/png;base64,${PNG}) ${JSON.stringify(jpeg).replaceAll('/', '\\/')}`,
    },
  ];

  test('are replaced wherever they lie by one that the checker accepts', () => {
    const { conversation, matches, unsearched } = redacted(saying(content), 'images');
    expect(holds(toLoopstepFile(conversation), 'pixels')).toBe(false);
    expect([matches.map(({ count }) => count), unsearched]).toEqual([[3, 1, 1], 0]);
    expect(checkConversation(conversation)).toEqual([]);
    expect(dimensionsOf(PLACEHOLDER_IMAGE)).toEqual({ width: 96, height: 64 });
  });

  test('otherwise stay whole, whatever their base64 happens to spell, and are counted', () => {
    const { conversation, unsearched } = redacted(saying([jpeg]), JPEG.slice(8, 11));
    expect([conversation.tree.messages[0].content, unsearched]).toEqual([[jpeg], 1]);
  });
});

test.each(['user', 'text', 'type', 'tool', 'id', 'e', '1', 'file', '/\\d+/', '/[a-z]+/'])(
  'redacting %s leaves a file that opens, pairs and has no new error',
  async (term) => {
    const schema = {
      type: 'object',
      properties: { user_id: { type: 'string', maxLength: 10 } },
      required: ['user_id'],
    };
    const mock = { kind: 'rules', rules: [{ replies: [{ kind: 'template', text: 'user 1' }] }] };
    const tools = [
      newTool({ name: 'get_user', input_schema: schema }, mock),
      newTool({ type: 'text_editor_20250728', name: 'str_replace_based_edit_tool' }),
    ];
    const asked = withSetupOf(saying('The user has 1 text'), { tools });
    const content = [{ type: 'tool_use', id: 'toolu_01', name: 'get_user', input: { user_id: 'Z' } }];
    const response = {
      type: 'message',
      role: 'assistant',
      content,
      stop_reason: 'tool_use',
      usage: { input_tokens: 11 },
    };
    const original = appendMessage(
      appendExchange(asked, 'api', branchOf(asked).setup, { response, startedAt: 1711111111111 }),
      user([
        {
          type: 'tool_result',
          tool_use_id: 'toolu_01',
          content: [{ type: 'text', text: 'type, tool, id, file' }],
        },
      ]),
      { changes: { 'file:/A': { type: 'text', text: 'Z' } } },
    );
    const { conversation, matches } = redacted(original, term);
    const [opened] = (await open(toLoopstepFile(conversation))).conversations;
    expect(matches).not.toEqual([]);
    expect(checkConversation(opened).filter(({ severity }) => severity !== 'advice')).toEqual([]);
    expect(opened.tree.exchanges).toEqual(original.tree.exchanges);
    expect(opened.tree.nodes).toEqual(original.tree.nodes);
  },
);
