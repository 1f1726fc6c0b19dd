import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createAnthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs } from 'ai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ToolModule } from './tool-module';

vi.setConfig({ testTimeout: 60_000 });

/** The first file is the module. */
function project(files, { type = 'module', ...options } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-module-'));
  const save = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, `${name}~`), text);
    renameSync(join(folder, `${name}~`), join(folder, name));
  };
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  for (const entry of Object.entries({ ...files, 'package.json': JSON.stringify({ type }) })) save(...entry);
  const [name] = Object.keys(files);
  const path = join(folder, name);
  const log = [];
  const settings = { timeoutMs: 30_000, log: (line) => log.push(line), ...options };
  const module = new ToolModule(name, path, settings, () => {});
  onTestFinished(async () => {
    await module.close();
    rmSync(folder, { recursive: true });
  });
  const call = (tool, input = {}, signal = new AbortController().signal) =>
    module.call({ id: 'toolu_1', name: tool, input }, signal);
  return { module, path, call, save, log };
}

const plain = (name, run) =>
  `{ name: '${name}', description: '', input_schema: { type: 'object' }, run: ${run} }`;
const eventually = (read) => expect.poll(read);

const SDK_TOOLS = `
import { betaTool } from '@anthropic-ai/sdk/helpers/beta/json-schema';
import { betaZodTool } from '@anthropic-ai/sdk/helpers/beta/zod';
import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError';
import * as z from 'zod';

export const add = betaZodTool({
  name: 'add',
  description: 'Adds.',
  strict: true,
  inputSchema: z.object({ a: z.number(), b: z.number().default(10) }),
  run: ({ a, b }, context): string => \`\${a + b} for \${context.toolUse.id}\`,
});
const refuse = betaTool({
  name: 'refuse',
  description: 'Refuses.',
  inputSchema: { type: 'object' },
  run: () => { throw new ToolError([{ type: 'text', text: 'No.' }]); },
});
export const notATool = { name: 'shop' };
export default [refuse, add, { type: 'web_search_20250305', name: 'web_search' }];`;

test.each(['module', 'commonjs'])("the SDK's runnable tools load from a %s project", async (type) => {
  const { module, call, save } = project({ 'tools.ts': SDK_TOOLS }, { type, watch: true });
  const { tools, unhandled } = await module.list();
  expect(tools.map(({ name }) => name)).toEqual(['refuse', 'add', 'web_search']);
  expect(unhandled).toEqual(['web_search']);
  expect(tools[1]).toEqual({
    type: 'custom',
    name: 'add',
    description: 'Adds.',
    strict: true,
    input_schema: expect.objectContaining({ type: 'object' }),
  });
  expect(await call('add', { a: 1 })).toEqual({ content: '11 for toolu_1' });
  expect(await call('add', { a: 'one' })).toEqual({
    content: expect.stringContaining('number'),
    isError: true,
  });
  expect(await call('refuse')).toEqual({ content: [{ type: 'text', text: 'No.' }], isError: true });
  save('tools.ts', SDK_TOOLS.replace('a + b', 'a * b'));
  await eventually(() => call('add', { a: 2 })).toEqual({ content: '20 for toolu_1' });
});

const AI_TOOLS = `
import { jsonSchema, tool } from 'ai';
import * as z from 'zod';
import * as z3 from 'zod/v3';

export const weatherTool = tool({
  description: 'Gives the weather.',
  inputSchema: z.object({ city: z.string().describe('Its name'), unit: z.enum(['C', 'F']).default('C') }),
  execute: async (input, { toolCallId }) => ({ ...input, toolCallId }),
});
export const tools = {
  weather: weatherTool,
  progress: tool({ inputSchema: z3.object({}), async *execute() { yield 'half'; yield 'done'; } }),
  picture: tool({
    inputSchema: jsonSchema({ type: 'object' }),
    execute: () => 'AAAA',
    toModelOutput: ({ output }) => ({ type: 'content', value: [{ type: 'image-data', data: output, mediaType: 'image/png' }] }),
  }),
  broken: tool({ inputSchema: z.object({}), execute: () => { throw new Error('Out of ink'); } }),
};`;

test.each(['module', 'commonjs'])(
  "the AI SDK's tools in a %s project come out as it sends them",
  async (type) => {
    const { module, path, call } = project({ 'tools.ts': AI_TOOLS }, { type });
    const { tools } = await import(pathToFileURL(path).href);
    const calls = [
      ['weather', { city: 'Oslo' }],
      ['progress', {}],
      ['picture', {}],
      ['broken', {}],
    ];
    const bodies = [];
    for (const [name, input] of calls) {
      const fetch = async (_url, { body }) => {
        bodies.push(JSON.parse(body));
        const content = [{ type: 'tool_use', id: 'toolu_1', name, input }];
        return Response.json({
          type: 'message',
          content,
          stop_reason: 'tool_use',
          usage: { input_tokens: 1, output_tokens: 1 },
        });
      };
      const model = createAnthropic({ apiKey: 'dummy', baseURL: 'http://127.0.0.1', fetch })(
        'claude-sonnet-4-5',
      );
      await generateText({ model, tools, prompt: 'Go.', stopWhen: stepCountIs(2) });
      const { content, is_error } = bodies.at(-1).messages.at(-1).content[0];
      expect(await call(name, input)).toEqual({ content, isError: is_error });
    }
    expect((await module.list()).tools).toEqual(bodies[0].tools);
    expect(await call('weather', { city: 3 })).toMatchObject({ isError: true });
  },
);

test.each(['module', 'commonjs'])(
  'in a %s project a save is followed, and a bad one leaves the last good version',
  async (type) => {
    const { module, call, save } = project(
      {
        'tools.ts': `import { word } from '@/word';\nexport const say = ${plain('say', '() => word')};`,
        'lib/word.ts': "export const word: string = 'one';",
        'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
      },
      { type, watch: true },
    );
    const said = async () => (await call('say')).content;
    const error = async () => (await module.list()).error ?? '';
    expect(await said()).toBe('one');
    save('lib/word.ts', "export const word = 'two';");
    await eventually(said).toBe('two');

    save('lib/word.ts', "\n\nexport const word = = 'three';");
    await eventually(error).toContain('word.ts:3');
    expect((await module.list()).tools).toHaveLength(1);
    expect(await said()).toBe('two');

    save('lib/word.ts', "export { word } from './later';");
    await eventually(error).toContain('later');
    save('lib/later.ts', "export const word = 'four';");
    await eventually(said).toBe('four');
    expect(await error()).toBe('');
  },
);

test.each([
  ['deleted', (folder) => rmSync(folder, { recursive: true })],
  ['moved away', (folder) => renameSync(folder, `${folder}-old`)],
])('a module is followed again after its folder was %s', async (_how, remove) => {
  const saying = (word) => `export const say = ${plain('say', `() => '${word}'`)};`;
  const { module, path, call, save } = project({ 'src/tools.ts': saying('one') }, { watch: true });
  const said = async () => (await call('say')).content;
  expect(await said()).toBe('one');
  remove(dirname(path));
  await eventually(async () => (await module.list()).error).toContain('no longer there');
  expect(await said()).toBe('one');
  save('src/tools.ts', saying('two'));
  await eventually(said).toBe('two');
});

test.each([
  ['tools.mjs', 'export const a = 1;\nexport const b = = 2;', /tools.mjs:2/],
  ['tools.cjs', 'exports.a = 1;\nexports.b = = 2;', /tools.cjs:2/],
  ['tools.ts', 'type A = 1;\n\nthrow new Error("No database");', /No database[^]*tools.ts:3/],
  ['tools.ts', 'process.exit(3);', /status 3/],
  ['tools.ts', 'export const a = 1;', /exports no tools/],
  [
    'tools.ts',
    `export default [${plain('a', '() => 1')}, ${plain('a', '() => 2')}];`,
    /Two tools are named a/,
  ],
])('%s that does not load says why (%#)', async (name, text, why) => {
  expect((await project({ [name]: text }).module.list()).error).toMatch(why);
});

const UNRULY = `module.exports = [
  ${plain('pid', '() => process.pid')},
  ${plain('environment', '() => process.env')},
  ${plain('print', "() => { console.log('Hello'); process.stdout.write('{'); return 'printed'; }")},
  ${plain('throws', "() => { throw new Error('Out of ink'); }")},
  ${plain('throws_later', "() => new Promise(() => setTimeout(() => { throw new Error('Too late'); }))")},
  ${plain('exit', '() => process.exit(7)')},
  ${plain('circle', '() => { const a = {}; return (a.a = a); }')},
  ${plain('spin', "() => { require('node:fs').writeSync(1, 'Spinning\\n'); for (;;); }")},
];`;

test('a handler that prints, throws or exits harms only its own call', async () => {
  const { call, log } = project({ 'tools.cjs': UNRULY });
  expect(await call('print')).toEqual({ content: 'printed' });
  await eventually(() => log).toContain('[tools.cjs] Hello');
  expect(await call('throws')).toEqual({ content: 'Error: Out of ink', isError: true });
  await eventually(() => log.join('\n')).toMatch(/tools.cjs:5/);
  for (const [name, why] of Object.entries({
    circle: 'circular',
    exit: 'status 7',
    throws_later: 'Too late',
  }))
    expect(await call(name)).toEqual({ content: expect.stringContaining(why), isError: true });
  expect(await call('print')).toEqual({ content: 'printed' });
});

test('a handler that spins is ended, by its time limit or by Stop', async () => {
  const timed = project({ 'tools.cjs': UNRULY }, { timeoutMs: 200 });
  expect(await timed.call('spin')).toEqual({ content: expect.stringContaining('timed out'), isError: true });

  const { call, log } = project({ 'tools.cjs': UNRULY });
  const pid = Number((await call('pid')).content);
  const stop = new AbortController();
  const spinning = call('spin', {}, stop.signal);
  await eventually(() => log).toContain('[tools.cjs] Spinning');
  stop.abort();
  expect(await spinning).toMatchObject({ isError: true });
  expect(await call('print')).toEqual({ content: 'printed' });
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 30_000);
});

test('the module gets its settings, but no key under any name', async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const secrets = {
    ANTHROPIC_API_KEY: 'dummy-secret',
    ANTHROPIC_CUSTOM_HEADERS: 'x: dummy-header',
    CLAUDE_CODE_OAUTH_TOKEN: 'dummy-token',
    LLM_AUTH: 'Bearer dummy-secret',
    OTHER_KEY: 'sk-ant-dummy',
  };
  for (const entry of Object.entries({ ...secrets, DATABASE_URL: 'postgres://shop' })) vi.stubEnv(...entry);
  const environment = JSON.parse((await project({ 'tools.cjs': UNRULY }).call('environment')).content);
  expect(environment.DATABASE_URL).toBe('postgres://shop');
  expect(Object.keys(secrets).filter((name) => name in environment)).toEqual([]);
});
