import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';
import { afterAll, afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startStub } from '@/e2e/support/server-stub';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation, withBranch } from '@/lib/conversation/conversation';
import { BLANK_SETUP, newTool } from '@/lib/conversation/setup';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { print, tell } from './output';
import run from './run';

vi.mock('./output');

const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => {
  vi.clearAllMocks();
  vi.unstubAllEnvs();
});

const weather = {
  name: 'get_weather',
  description: 'Get the weather in a city.',
  input_schema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
};
const prompt = { role: 'user', content: 'What is the weather in Oslo?' };
const mock = {
  kind: 'rules',
  rules: [{ replies: [{ kind: 'function', code: 'const respond = ({ city }) => `Snow in ${city}`' }] }],
};

function experiment(source, ...later) {
  const blank = newConversation('Weather', { setup: { ...BLANK_SETUP, tools: [newTool(weather, source)] } });
  return toLoopstepFile({
    ...[prompt, ...later].reduce((all, message) => appendMessage(all, message), blank),
    breakpoints: [{ id: 'b', enabled: true, kind: 'call' }],
  });
}

async function runFile(text, ...flags) {
  writeFileSync(join(folder, 'file.json'), text);
  const status = await run([join(folder, 'file.json'), ...flags]);
  return {
    status,
    messages: JSON.parse(vi.mocked(print).mock.lastCall[0]).messages,
    said: vi.mocked(tell).mock.calls.join('\n'),
  };
}

test('a saved experiment runs to its end on the simulator, past its breakpoints', async () => {
  const { status, messages, said } = await runFile(experiment(mock));
  expect(status).toBe(0);
  expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'user', 'assistant']);
  expect(messages[2].content[0].content).toBe('Snow in Oslo');
  expect(said).toContain('not from Claude');
});

test('an experiment that has ended runs again only with --restart', async () => {
  const ended = experiment(mock, { role: 'assistant', content: 'No idea.' });
  expect(await runFile(ended)).toMatchObject({
    messages: { length: 2 },
    said: expect.stringContaining('--restart'),
  });
  expect((await runFile(ended, '--restart')).messages[2].content[0].content).toBe('Snow in Oslo');
});

test('a follow-up that was typed is sent, as by Run in the workbench', async () => {
  const blank = newConversation('Weather', { setup: { ...BLANK_SETUP, tools: [newTool(weather, mock)] } });
  const ended = appendMessage(appendMessage(blank, prompt), { role: 'assistant', content: 'No idea.' });
  const followUp = 'What is the weather in Rome?';
  const { status, messages } = await runFile(toLoopstepFile(withBranch(ended, { prompt: followUp })));
  expect(status).toBe(0);
  expect(messages[2]).toEqual({ role: 'user', content: followUp });
  expect(messages[4].content[0].content).toBe('Snow in Rome');
});

test('a waiting call is answered first, here by the sandbox', async () => {
  const call = { type: 'tool_use', id: 'toolu_1', name: 'bash', input: { command: 'echo $((6 * 7))' } };
  const tools = [{ type: 'bash_20250124', name: 'bash' }];
  const { messages } = await runFile(
    JSON.stringify({
      ...BLANK_SETUP.params,
      tools,
      messages: [prompt, { role: 'assistant', content: [call] }],
    }),
  );
  expect(messages[2].content[0].content).toContain('42');
});

test.each([
  [undefined, [], 'The tool get_weather has no result source', 2],
  [{ kind: 'rules', rules: [] }, [], 'No rule in the mock of get_weather', 2],
  [mock, ['--max-iterations', '1'], '--max-iterations 1', 3],
])(
  'a run that cannot finish says why, and prints how far it came: %#',
  async (source, flags, reason, length) => {
    const { status, messages, said } = await runFile(experiment(source), ...flags);
    expect(status).toBe(1);
    expect(said).toContain(reason);
    expect(messages).toHaveLength(length);
  },
);

test('--source api runs the loop over HTTP, and needs a key', async () => {
  const upstream = new LLMock({ port: 0, host: '127.0.0.1' });
  upstream.addFixture({ match: { hasToolResult: true }, response: { content: 'Bring boots.' } });
  upstream.addFixture({
    match: { userMessage: 'weather' },
    response: { toolCalls: [{ name: 'get_weather', arguments: '{"city":"Oslo"}' }] },
  });
  vi.stubEnv('ANTHROPIC_BASE_URL', await upstream.start());
  onTestFinished(() => upstream.stop());

  vi.stubEnv('ANTHROPIC_API_KEY', '');
  await expect(runFile(experiment(mock), '--source', 'api')).rejects.toThrow('needs a key');
  vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
  const { status, messages } = await runFile(experiment(mock), '--source', 'api');
  expect(status).toBe(0);
  expect(messages[3].content[0].text).toBe('Bring boots.');
});

test('--source api mends what came from elsewhere, says so, and prices what it spent', async () => {
  const seen = [];
  const upstream = await startStub(async (request, response) => {
    const body = await json(request);
    seen.push({ body, betas: request.headers['anthropic-beta'] });
    const usage = { input_tokens: 1e6, output_tokens: 0 };
    const content = [{ type: 'text', text: 'Snow.' }];
    response.end(
      JSON.stringify({ model: body.model, role: 'assistant', content, stop_reason: 'end_turn', usage }),
    );
  });
  onTestFinished(upstream.close);
  vi.stubEnv('ANTHROPIC_BASE_URL', upstream.origin);
  vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
  const call = { type: 'tool_use', id: 'toolu_1', name: 'get_weather', input: {} };
  const logged = JSON.stringify({
    model: 'global.anthropic.claude-opus-5-6',
    anthropic_version: 'bedrock-2023-05-31',
    betas: ['context-management-2025-06-27'],
    max_tokens: 100,
    temperature: 0.2,
    messages: [
      prompt,
      { role: 'assistant', content: [{ type: 'thinking', thinking: '', signature: 'EqQB' }, call] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'Snow' }] },
    ],
  });

  const { said } = await runFile(logged, '--source', 'api');
  expect(seen[0].betas).toBe('context-management-2025-06-27');
  expect(seen[0].body).toEqual({
    model: 'claude-opus-5-6',
    max_tokens: 100,
    stream: true,
    messages: [prompt, { role: 'assistant', content: [call] }, expect.anything()],
  });
  expect(said).toMatch(/mended first[^]*temperature[^]*cost \$4\.0000/);

  await runFile(logged, '--source', 'api', '--as-is');
  expect(seen[1].body).toMatchObject({ model: 'global.anthropic.claude-opus-5-6', temperature: 0.2 });
});

test('--tools defines and answers tools, but leaves a mock', { timeout: 60_000 }, async () => {
  const module = join(folder, 'tools.ts');
  const run = '({ city }: { city: string }) => `Rain in ${city}`';
  writeFileSync(module, `export default { ...${JSON.stringify(weather)}, run: ${run} };`);
  const bare = JSON.stringify({ model: 'claude-opus-5', max_tokens: 100, messages: [prompt] });
  const own = await runFile(bare, '--tools', module);
  expect([own.status, own.messages[2].content[0].content]).toEqual([0, 'Rain in Oslo']);

  const mocked = await runFile(experiment(mock), '--tools', module);
  expect(mocked.messages[2].content[0].content).toBe('Snow in Oslo');
  expect(mocked.said).toContain('get_weather has a mock');
});

test("a file's MCP tool is called only with --mcp", async () => {
  const file = experiment({ kind: 'mcp', mcp: { server: 'notes', tool: 'notes.read' } });
  expect(await runFile(file)).toMatchObject({ status: 1, said: expect.stringContaining('--mcp') });
  const notes = { command: process.execPath, args: ['e2e/support/mcp-server.mjs', '--stdio'] };
  writeFileSync(join(folder, 'mcp.json'), JSON.stringify({ mcpServers: { notes } }));
  const { messages } = await runFile(file, '--mcp', join(folder, 'mcp.json'));
  expect(messages[2].content[0].content).toEqual([{ type: 'text', text: 'A note.' }]);
});
