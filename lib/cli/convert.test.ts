import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { appendMessage } from '@/lib/conversation/append';
import { newConversation } from '@/lib/conversation/conversation';
import { forkWithEdit } from '@/lib/conversation/edit';
import { toLoopstepFile } from '@/lib/formats/loopstep';
import { open } from '@/lib/formats/test-support';
import convert from './convert';
import { print, tell } from './output';

vi.mock('./output');
vi.mock('./report-viewer', () => ({
  readViewer: async () => '<!doctype html><title>{{title}}</title>{{data}}',
}));
vi.mock('@/lib/redaction/terms', async (original) => ({ ...(await original()), timeLimitMs: () => limitMs }));

let limitMs = 60_000;
const folder = mkdtempSync(join(tmpdir(), 'loopstep-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.clearAllMocks());

const KEY = 'sk-ant-dummy-planted-in-a-message';
const CARD = '4111 1111 1111 1111';
const user = (content) => ({ role: 'user', content });
const file = join(folder, 'edited.json');
const edit = { index: 0, message: user(`Mail a@b.co the ${KEY} ${'a'.repeat(60)}!`), keepsLater: false };
writeFileSync(file, toLoopstepFile(forkWithEdit(appendMessage(newConversation(CARD), user(CARD)), edit)));

const told = () => tell.mock.calls.join('\n');
async function converted(...flags) {
  await convert([file, ...flags]);
  return print.mock.lastCall[0];
}

test('a page holds the current run and no key, unless all branches are asked for', async () => {
  const read = async (...flags) =>
    toLoopstepFile((await open(await converted('--to', 'html', ...flags))).conversations[0]);
  expect(await read()).not.toMatch(/4111 |planted/);
  expect(told()).toContain('1 of its 2 branches');
  expect(await read('--all-branches')).toMatch(/^(?!.*planted).*4111 /);
  await expect(convert([file, file, '--to', 'html'])).rejects.toThrow('holds one conversation');
});

test('a number that was edited out of a prompt goes from the turns that were kept, and is never told', async () => {
  const call = {
    type: 'tool_use',
    id: 'toolu_1',
    name: 'pay',
    input: { card: 4111111111111111, order: 123456789 },
  };
  const paid = [user(`Order 123456789,\ncard:\n${CARD}.`), { role: 'assistant', content: [call] }].reduce(
    (sofar, message) => appendMessage(sofar, message),
    newConversation(`Card ${CARD}`),
  );
  const edited = forkWithEdit(paid, { index: 0, message: user('Order 123456789.'), keepsLater: true });
  writeFileSync(join(folder, 'paid.json'), toLoopstepFile(edited));
  await convert([join(folder, 'paid.json'), '--to', 'loopstep', '--redact', 'keys']);
  expect(print.mock.lastCall[0]).toContain('{"card":"REDACTED_1","order":123456789}');
  expect(print.mock.lastCall[0] + told()).not.toMatch(/4111 ?1111/);
});

test('without --redact, a Loopstep file is a whole backup and says so', async () => {
  expect(await converted('--to', 'loopstep')).toMatch(/4111 .*planted/);
  expect(told()).toContain('a backup of all 2 branches');
});

test.each(['loopstep', 'request', 'typescript', 'python', 'curl'])(
  '--redact applies to %s',
  async (target) => {
    const output = await converted('--to', target, '--redact', 'emails', '--redact', '/nobody/');
    expect(output).toContain('Mail REDACTED_EMAIL_1 the REDACTED_KEY_1');
    expect(output + told()).not.toMatch(/4111 |planted|a@b/);
    expect(told()).toContain('--redact /nobody/ found nothing.');
  },
);

test('a pattern that never ends is stopped, and nothing is printed', async () => {
  limitMs = 50;
  await expect(converted('--to', 'html', '--redact', '/(a+)+$/')).rejects.toThrow('took too long');
  expect(print).not.toHaveBeenCalled();
});
