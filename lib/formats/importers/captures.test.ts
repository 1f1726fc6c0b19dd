import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { stringifyJson } from '@/lib/protocol/json';
import { CALLING, EVENTS, FIRST_REQUEST, open, QUESTION, RESPONSE, SSE } from '../test-support';

const URL = 'https://api.example/v1/messages';
const SENT = stringifyJson(FIRST_REQUEST);
const quoted = (text) => JSON.stringify(text);
const gzipped = (text) => gzipSync(text).toString('base64');

function frame(name, payload) {
  const header = Buffer.from(`\x0b:event-type\x07\x00${String.fromCharCode(name.length)}${name}`);
  const bytes = Buffer.concat([
    Buffer.alloc(12),
    header,
    Buffer.from(stringifyJson(payload)),
    Buffer.alloc(4),
  ]);
  bytes.writeUInt32BE(bytes.length, 0);
  bytes.writeUInt32BE(header.length, 4);
  return bytes;
}
const FRAMES = Buffer.concat(EVENTS.map((event) => frame('chunk', { bytes: btoa(stringifyJson(event)) })));

const har = (...entries) => ({ log: { entries } });
const entry = (url, content, method = 'POST') => ({
  request: { url, method, postData: { text: SENT } },
  response: { status: 200, content },
});

test.each(
  Object.entries({
    HAR: har(
      entry(URL, { text: '' }, 'OPTIONS'),
      entry(`${URL}/count_tokens`, { text: '{}' }),
      entry(URL, { text: SSE }),
    ),
    'HAR in base64': har(entry(URL, { text: gzipped(stringifyJson(RESPONSE)), encoding: 'base64' })),
    "Bedrock's event stream": har(
      entry('https://x/model/m/invoke-with-response-stream', {
        text: FRAMES.toString('base64'),
        encoding: 'base64',
      }),
    ),
    vcrpy: `interactions:\n- request:\n    body: ${quoted(SENT)}\n    uri: ${URL}\n    headers: !!python/object:x {a: !!python/tuple [1]}\n  response:\n    body:\n      string: !!binary |\n        ${gzipped(SSE)}\n    status: {code: 200}\n`,
    'vcrpy with parsed bodies': `interactions:\n- request:\n    parsed_body: ${SENT}\n  response:\n    parsed_body: ${stringifyJson(RESPONSE)}\n`,
    Ruby: `---\nhttp_interactions:\n- request:\n    method: post\n    body: {encoding: UTF-8, string: ${quoted(SENT)}}\n  response:\n    body:\n      string: !binary |-\n        ${btoa(SSE)}\n`,
    'Ruby as JSON': {
      http_interactions: [
        { request: { body: { string: SENT } }, response: { body: { base64_string: btoa(SSE) } } },
      ],
    },
    Go: `version: 2\ninteractions:\n- request:\n    body: ${quoted(SENT)}\n    url: ${URL}\n  response:\n    body: ${quoted(SSE)}\n    status: 200 OK\n    code: 200\n`,
    httpmock: `when:\n  path: /v1/messages\n  body: ${quoted(SENT)}\nthen:\n  status: 200\n  body: ${quoted(SSE)}\n`,
  }),
)('%s', async (_, file) => {
  const { conversations, messages } = await open(file);
  expect(conversations.map(({ tree }) => tree.exchanges.length)).toEqual([1]);
  expect(messages).toEqual([QUESTION, CALLING]);
});

test('a log gives the duration of a request by two times, or in milliseconds', async () => {
  const timed = { timestamp: '2026-03-01T10:00:00Z', request: SENT, response: RESPONSE };
  for (const [fields, durationMs] of [
    [{ duration_ms: 1200 }, 1200],
    [{ latency_ms: -1 }, undefined],
    [{ response: { timestamp: '2026-03-01T10:00:02Z', body: RESPONSE }, duration_ms: 1 }, 2000],
  ]) {
    const { conversations } = await open({ ...timed, ...fields });
    expect(conversations[0].tree.exchanges[0].durationMs).toBe(durationMs);
  }
});

test('a capture without a call to a model says so', async () => {
  await expect(open(har(entry('https://x/a.js', { text: 'x' }, 'GET')))).rejects.toThrow(
    /no conversation.*HTTP calls/,
  );
});

test('a broken cassette is refused with its line', async () => {
  await expect(open('interactions:\n- request:\n    body: "x\n  y: [')).rejects.toThrow(
    /Line \d: This is not valid YAML/,
  );
});

test.each([
  ['is in a header', 'planted-key', { headers: [{ name: 'Authorization', value: 'Bearer planted-key' }] }],
  ['is in the URL', 'planted-key', { url: `${URL}?key=planted-key` }],
  [
    'is in the body',
    'planted-key',
    { postData: { text: quoted({ ...FIRST_REQUEST, api_key: 'planted-key' }) } },
  ],
  ['was filtered from the headers', 'sk-ant-planted-0123456789abcdef', {}],
])('an error does not keep quoting a key that %s', async (_, key, sent) => {
  const error = quoted({ type: 'error', error: { type: 'authentication_error', message: `Bad ${key}!` } });
  for (const [status, text] of [
    [401, error],
    [200, `event: error\ndata: ${error}\n\n`],
  ]) {
    const request = { ...entry(URL, {}).request, ...sent };
    const { conversations } = await open(har({ request, response: { status, content: { text } } }));
    expect(conversations[0].tree.exchanges[0].failure.message).toBe('Bad [key]!');
    expect(stringifyJson(conversations)).not.toContain('planted');
  }
});
