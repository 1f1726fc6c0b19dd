import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toHtml } from './export/html';
import { toLoopstepFile } from './loopstep';
import { REPORT_MARK } from './report';
import { open, QUESTION, REQUEST } from './test-support';

const VIEWER = '<!doctype html><title>{{title}}</title>{{data}}</html>';
const VERSION_1 = readFileSync('e2e/fixtures/version-1.report.html', 'utf8');
const ITS_FILE = readFileSync('e2e/fixtures/version-1.loopstep.json', 'utf8');

const conversationIn = async (file: Parameters<typeof open>[0]) => (await open(file)).conversations[0]!;
const asFile = async (file: Parameters<typeof open>[0]) => toLoopstepFile(await conversationIn(file));

test('a report of version 1 opens as the file that it holds', async () => {
  expect(await asFile(VERSION_1)).toBe(await asFile(ITS_FILE));
});

test.each([
  ['with Windows line ends and a byte order mark', `\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`],
  [
    'as a browser saves it',
    VERSION_1.replace('<title>', '<!-- saved from url=(0014)about:internet -->\n<title>'),
  ],
  ['as PowerShell redirects it', new Uint8Array(Buffer.from(`\uFEFF${VERSION_1}`, 'utf16le'))],
])('a report opens %s', async (_how, report) => {
  expect(await asFile(report)).toBe(await asFile(ITS_FILE));
});

test.each([
  ['small', REQUEST],
  [
    'written a row to a line',
    { ...REQUEST, messages: [QUESTION, { role: 'assistant', content: 'é'.repeat(6e6) }] },
  ],
])('a conversation that is %s comes back whole', async (_size, request) => {
  const conversation = await conversationIn(request);
  const report = await toHtml(conversation, VIEWER);
  expect((await asFile(report)) === toLoopstepFile(conversation)).toBe(true);
});

test('a title cannot add markup, fill a gap or pass for the data', async () => {
  const title = `</title><!-- $& {{data}} {{title}} ${VERSION_1}`;
  const report = await toHtml({ ...(await conversationIn(REQUEST)), title }, VIEWER);
  expect(report.match(/<[^\s>]*/g)).toEqual([
    '<!doctype',
    '<title',
    '</title',
    '<script',
    '</script',
    '</html',
  ]);
  expect((await conversationIn(report)).title).toBe(title);
});

test('a report that is cut short, changed or newer is refused with the cause', async () => {
  const damaged = /damaged, or was cut short/;
  await expect(open(`<!doctype html>${REPORT_MARK}<title>`)).rejects.toThrow(damaged);
  await expect(open(VERSION_1.slice(0, -200))).rejects.toThrow(damaged);
  await expect(open(VERSION_1.replace(/^(.{900}).{4}/m, '$1AAAA'))).rejects.toThrow(damaged);
  await expect(open(VERSION_1.replace(/^(.{900}).{4}/m, '$1!'))).rejects.toThrow(damaged);
  await expect(open(VERSION_1.replace('data-version="1"', 'data-version="2"'))).rejects.toThrow(
    /version 2.*Update Loopstep/,
  );
});

test('a trace that quotes a report is read as itself', async () => {
  const quoting = { role: 'user', content: VERSION_1 };
  expect((await open({ ...REQUEST, messages: [quoting] })).messages).toEqual([quoting]);
});

test('a host that answers with some other page gives no report', async () => {
  await expect(toHtml(await conversationIn(REQUEST), '<html>Not found</html>')).rejects.toThrow(
    /viewer is missing/,
  );
});
