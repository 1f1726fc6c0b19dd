import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation, withBranch } from '@/lib/conversation/conversation';
import { setupOfBody } from '@/lib/conversation/setup';
import { parseJson } from '@/lib/protocol/json';
import { toCurl } from './curl';
import { toPython } from './python';
import { toTypeScript } from './typescript';

const TEXT = `"double" 'single' \`echo tick\` $(echo sub) \${HOME} \\n \\ */ """ 日本語 😀 \u2028\nJSON\n# !x`;
const PYTHON = process.env.LOOPSTEP_TEST_PYTHON ?? 'python3';
const pythonRuns = (code) => spawnSync(PYTHON, ['-c', code]).status === 0;

const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
afterAll(() => rmSync(folder, { recursive: true }));

const properties = JSON.parse('{"__proto__": {"type": "string"}}');
const tools = [
  {
    name: 'find-order',
    description: TEXT,
    input_schema: {
      type: 'object',
      properties: {
        ...properties,
        from: { type: ['string', 'null'], description: TEXT },
        mode: { enum: [TEXT, 2, null] },
        'max-age': { type: 'array', items: { $ref: '#/$defs/node' } },
      },
      required: ['from'],
      $defs: { node: { type: 'object', properties: { next: { $ref: '#/$defs/node' } } } },
    },
  },
  { name: 'find_order', input_schema: { type: 'object' } },
  { type: 'web_search_20260209', name: 'web_search' },
];
const prompt = { role: 'user', content: TEXT };
const call = (id, name, more = {}) => ({ type: 'tool_use', id, name, input: { from: TEXT }, ...more });
const history = [
  prompt,
  { role: 'assistant', content: [call('toolu_0', 'find-order')] },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_0', content: TEXT }] },
  { role: 'assistant', content: 'Done.' },
];
const params = {
  model: 'claude-opus-5-6',
  max_tokens: 64_000,
  system: TEXT,
  metadata: { user_id: 'u' },
  tools,
};
const conversationOf = (body, messages, headers?) =>
  messages.reduce(
    (all, message) => appendMessage(all, message),
    newConversation(TEXT, { setup: setupOfBody(body, headers) }),
  );

const plain = conversationOf(params, history);
const beta = conversationOf(
  { ...params, resumption: { type: 'enabled' }, tools: [...tools, { type: 'browser_toolset_20260801' }] },
  history,
  { betas: ['resumption-2026-10-08'] },
);

const thought = (signature) => ({
  role: 'assistant',
  content: [
    { type: 'thinking', thinking: '', signature },
    { type: 'text', text: 'Hi.' },
  ],
});
const followUp = { role: 'user', content: 'Follow-up' };
const simulated = withBranch(
  conversationOf({ ...params, tools: [{ type: 'computer_toolset_20260801' }] }, [
    prompt,
    thought('simulated_1'),
    followUp,
    history.at(-1),
  ]),
  { prompt: 'Typed' },
);

function sse({ content, ...delta }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: 'message_start',
      message: { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [], usage },
    },
    ...content.flatMap((content_block, index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

async function runAgainst(replies, [command, ...args], file, code) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ headers: request.headers, body: parseJson(await text(request)) });
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(replies[requests.length - 1]));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  writeFileSync(join(folder, file), code);
  const env = {
    PATH: process.env.PATH,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  };
  return new Promise((done) =>
    execFile(command, [...args, file], { cwd: folder, env }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr, requests }),
    ),
  );
}

const finished = { content: [{ type: 'text', text: TEXT }], stop_reason: 'end_turn' };

describe.for([
  { file: 'loop.ts', write: toTypeScript, command: [process.execPath, '--import', 'tsx'], canRun: true },
  { file: 'loop.py', write: toPython, command: [PYTHON], canRun: pythonRuns('import anthropic') },
])('$file', ({ file, write, command, canRun }) => {
  test.runIf(canRun)('resumes a pause, answers parallel calls together, and reports errors', async () => {
    const paused = {
      content: [{ type: 'text', text: 'Searching.' }],
      stop_reason: 'pause_turn',
      container: { id: 'c_1' },
    };
    const calling = {
      content: [call('a', 'find-order'), call('b', 'find_order'), call('c', 'constructor')],
      stop_reason: 'tool_use',
    };
    const { status, stdout, stderr, requests } = await runAgainst(
      [paused, calling, finished],
      command,
      file,
      write(plain),
    );
    expect(status, stderr).toBe(0);
    expect(stdout).toContain(TEXT);
    expect(requests[0].body).toEqual({ ...params, messages: [prompt], stream: true });
    expect(requests[2].body.container).toBe('c_1');
    expect(requests[2].body.messages).toEqual([
      prompt,
      { role: 'assistant', content: paused.content },
      { role: 'assistant', content: calling.content },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'a', content: TEXT },
          {
            type: 'tool_result',
            tool_use_id: 'b',
            content: expect.stringContaining('not implemented'),
            is_error: true,
          },
          {
            type: 'tool_result',
            tool_use_id: 'c',
            content: expect.stringContaining('no tool named'),
            is_error: true,
          },
        ],
      },
    ]);
  });

  test.runIf(canRun)(
    'sends betas and tokens, stops a toolset at a failure, and runs no cut-off call',
    async () => {
      const browse = (id) => call(id, 'navigate', { toolset_name: 'browser' });
      const replies = [
        {
          ...finished,
          stop_reason: 'server_timeout',
          stop_details: { type: 'server_timeout', resumption: { type: 'available', token: 't' } },
        },
        { content: [browse('a'), browse('b')], stop_reason: 'tool_use' },
        { content: [call('c', 'find-order')], stop_reason: 'max_tokens' },
      ];
      const { status, stderr, requests } = await runAgainst(replies, command, file, write(beta));
      expect(requests[0].headers['anthropic-beta']).toBe('resumption-2026-10-08');
      expect(requests.map(({ body }) => body.resumption.token)).toEqual([undefined, 't', undefined]);
      expect(requests[2].body.messages.at(-1).content).toMatchObject([
        { toolset_name: 'browser', content: expect.stringContaining('not implemented') },
        { toolset_name: 'browser', content: expect.stringContaining('Not executed') },
      ]);
      expect(status).toBe(1);
      expect(stderr).toContain('Stopped by max_tokens.');
      expect(stderr).not.toContain('find-order(');
    },
  );

  test.runIf(canRun)("sends each follow-up in turn, and skips in the computer toolset's words", async () => {
    const click = (id) => call(id, 'left_click', { toolset_name: 'computer' });
    const replies = [
      { content: [click('a'), click('b')], stop_reason: 'tool_use' },
      finished,
      finished,
      finished,
    ];
    const { status, requests } = await runAgainst(replies, command, file, write(simulated));
    expect(requests.map(({ body }) => body.messages.at(-1).content)).toMatchObject([
      TEXT,
      [{}, { content: 'Not executed: an earlier computer action in this turn failed.', is_error: true }],
      'Follow-up',
      'Typed',
    ]);
    expect(status).toBe(0);
  });

  test('opens with its loop', () => {
    expect(write(plain).split('\n').slice(0, 20).join('\n')).toContain('messages.stream(');
  });
});

const programs = [plain, beta, simulated, newConversation('Blank')];

test('the TypeScript passes the strict type checker', () => {
  const files = programs.map((conversation, index) => {
    writeFileSync(join(folder, `typed${index}.ts`), toTypeScript(conversation));
    return `typed${index}.ts`;
  });
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--types', 'node'];
  const { stdout, status } = spawnSync(resolve('node_modules/.bin/tsc'), [...flags, ...files], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test.runIf(pythonRuns('import sys; assert sys.version_info >= (3, 11)'))('the Python compiles', () => {
  for (const conversation of programs) {
    const check = 'import sys; compile(sys.stdin.buffer.read(), "loop.py", "exec")';
    expect(spawnSync(PYTHON, ['-c', check], { input: toPython(conversation), encoding: 'utf8' }).stderr).toBe(
      '',
    );
  }
});

test('curl sends the last request exactly, large integers included and MCP tokens left out', async () => {
  const server = { type: 'url', name: 'm', url: 'https://example.com' };
  const body = { ...params, metadata: { id: 12345678901234567891n } };
  const conversation = conversationOf(
    { ...body, mcp_servers: [{ ...server, authorization_token: 'secret' }] },
    history,
    { betas: ["it's $(echo b)"] },
  );
  const { requests } = await runAgainst([finished], ['sh'], 'request.sh', toCurl(conversation));
  expect(requests[0].body).toEqual({ ...body, mcp_servers: [server], messages: history.slice(0, 3) });
  expect(requests[0].headers).toMatchObject({ 'x-api-key': 'dummy', 'anthropic-beta': "it's $(echo b)" });
});

test('curl leaves out the thinking that the simulator made up, and says so', () => {
  expect(toCurl(simulated)).not.toContain('simulated_1');
  expect(toCurl(simulated)).toMatch(/^# What the simulator made up/);
});

test('a loop starts over where the history holds what only the simulator accepts', () => {
  const withThinking = (signature) =>
    toTypeScript(conversationOf(params, [prompt, thought(signature), followUp]));
  expect(withThinking('EqQBCkgIARAB')).toContain('EqQBCkgIARAB');
  expect(withThinking('simulated_1')).not.toContain('simulated_1');
  expect(withThinking('simulated_1')).toContain('starts again from the first prompt');
});
