import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseJson, sameJson, stringifyJson } from '@/lib/protocol/json';
import { toLoopstepFile } from '../loopstep';
import { open } from '../test-support';

/** Written by the first release. Every later one must open it, so it is never regenerated. */
const VERSION_1 = readFileSync('e2e/fixtures/version-1.loopstep.json', 'utf8');

test('a file of version 1 opens under a new id, and is written back the same', async () => {
  const [[first], [second]] = [(await open(VERSION_1)).conversations, (await open(VERSION_1)).conversations];
  expect(first.id).not.toBe(second.id);
  expect(stringifyJson(first)).toContain('18446744073709551615');
  expect(parseJson(toLoopstepFile(first))).toEqual(parseJson(VERSION_1));
});

test('a conversation too large for one document is written a row to a line, and opens again', async () => {
  const [small] = (await open(VERSION_1)).conversations;
  const messages = [...small.tree.messages, { role: 'user', content: 'x'.repeat(38_000_000) }];
  const large = { ...small, tree: { ...small.tree, messages } };
  const lines = toLoopstepFile(large).split('\n');
  expect(lines.length).toBeGreaterThan(messages.length);
  const [again] = (await open(lines.join('\n'))).conversations;
  expect(sameJson({ ...again, id: large.id }, large)).toBe(true);
  await expect(open(lines.slice(0, 3).join('\n'))).rejects.toThrow(
    `${lines.length - 3} of its lines are missing`,
  );
});

function changed(change) {
  const file = parseJson(VERSION_1);
  change(file.conversation, file);
  return file;
}

test.each([
  [(_, file) => (file.version = 2), /version 2.*Update Loopstep/],
  [(saved) => (saved.tree.nodes[0].parent = 1), /tree\.nodes\.0/],
  [(saved) => (saved.tree.nodes[1].message = 99), /tree\.nodes\.1/],
  [(saved) => (saved.tree.exchanges[0].previous = 0), /tree\.exchanges\.0/],
  [(saved) => (saved.tree.messages[1] = null), /tree\.exchanges\.1/],
  [(saved) => (saved.current = 9), /current/],
  [(saved) => (saved.title = {}), /conversation\.title/],
  [(saved) => (saved.branches[0].setup.tools[0].source.rules = 1), /tools\.0\.source/],
])('a newer or damaged file is refused: case %#', async (change, cause) => {
  await expect(open(changed(change))).rejects.toThrow(cause);
});

test('a file that is cut off in its last list says so', async () => {
  const breakpoints = ['a', 'b'].map((id) => ({ id, enabled: true, kind: 'error' }));
  const file = changed((saved) => {
    delete saved.breakpoints;
    saved.breakpoints = breakpoints;
  });
  const { conversations, notes } = await open(stringifyJson(file).slice(0, -9));
  expect(conversations[0].breakpoints).toEqual([breakpoints[0]]);
  expect(notes.join()).toContain('cut off');
});

test('a token put in by hand is removed, and a field of a later release is kept', async () => {
  const server = { url: 'u', authorization_token: 'SECRET' };
  const { conversations, notes } = await open(
    changed((saved) => {
      saved.later = 1;
      saved.tree.setups[0].params.mcp_servers = [server];
      saved.branches[0].setup.tools[0].mcpServer = server;
    }),
  );
  expect(stringifyJson(conversations)).not.toContain('SECRET');
  expect([conversations[0].later, notes]).toEqual([1, ['Removed a credential: `authorization_token`.']]);
});
