import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { print } from './output';
import testCommand from './test';

vi.mock('./output');
vi.setConfig({ testTimeout: 60_000 });

const folder = mkdtempSync(join(tmpdir(), 'loopstep-own-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, content) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(folder, name);
}

/** By variant. A run passes only if its call is answered without error, and the loop goes on to say so. */
async function statuses(suite, tool, said, ...flags) {
  const expected = { at_most: { failed_calls: 0 }, calls: [{ tool }], answer: { contains: said } };
  const path = saved('suite.json', { ...suite, cases: [{ prompt: `Call ${tool}.`, expect: expected }] });
  await testCommand([path, '--source', 'simulator', '--json', ...flags]);
  return JSON.parse(vi.mocked(print).mock.lastCall[0]).cases.map(({ runs }) => runs[0].status);
}

test("a suite's module answers its calls, under any name, unless they are mocked", async () => {
  saved(
    'tools.ts',
    "export const a = { name: 'stock', input_schema: { type: 'object' }, run: (): string => 'Plenty' };",
  );
  const variants = {
    plain: {},
    renamed: { tools: { stock: { name: 'stock_level' } } },
    mocked: { mocks: { stock: { result: 'None' } } },
  };
  expect(await statuses({ tools: './tools.ts', variants }, 'stock', 'Plenty')).toEqual([
    'passed',
    'passed',
    'failed',
  ]);
});

test('a module that does not load is refused with both lines', async () => {
  saved('broken.ts', '\nexport const a = = 1;');
  await expect(statuses({ tools: './broken.ts' }, 'a', 'a')).rejects.toThrow(/suite.json: [^]*broken.ts:2/);
});

test("--mcp answers a suite's tools by name, and gives tools to a suite that has none", async () => {
  const server = { command: process.execPath, args: ['e2e/support/mcp-server.mjs', '--stdio'] };
  const mcp = ['--mcp', saved('mcp.json', { mcpServers: { server } })];
  const tools = [{ name: 'count', input_schema: { type: 'object' } }];
  expect(await statuses({ tools }, 'count', 'Two were found')).toEqual(['failed']);
  expect(await statuses({ tools }, 'count', 'Two were found', ...mcp)).toEqual(['passed']);
  const variants = { valid: { tools: { 'notes.read': null } } };
  expect(await statuses({ variants }, 'count', 'Two were found', ...mcp)).toEqual(['passed']);
});
