import { afterEach, expect, test, vi } from 'vitest';
import { print, report, tell } from './output';

const ESCAPES = '\u001b]0;title\u0007\u009b2J\r';
const SHOWN = String.raw`\u001b]0;title\u0007\u009b2J\u000d`;

function written(isTTY, write) {
  const chunks = [];
  const stream = { isTTY, write: (text) => chunks.push(text) };
  vi.stubGlobal('process', { ...process, stdout: stream, stderr: stream });
  write();
  return chunks.join('');
}

afterEach(() => vi.unstubAllGlobals());

test('data is exact in a pipe, and cannot drive a terminal', () => {
  expect(written(false, () => print(ESCAPES))).toBe(`${ESCAPES}\n`);
  expect(written(true, () => print(`a\n\t${ESCAPES}`))).toBe(`a\n\t${SHOWN}\n`);
  expect(JSON.parse(written(true, () => print(JSON.stringify(ESCAPES))))).toBe(ESCAPES);
});

test('words for a person hold no escape, wherever they go', () => {
  expect(written(false, () => tell(ESCAPES))).toBe(`${SHOWN}\n`);
  expect(written(false, () => report([ESCAPES, 'one\nline']))).toBe(`${SHOWN}\none\\nline\n`);
});
