import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { checkText, MOST } from './limits';
import { readConversations } from './read';
import { dataElementOf } from './report';
import { rescueTranscript } from './rescue';

const REAL = { ...MOST };
afterEach(() => void Object.assign(MOST, REAL));
beforeEach(() => {
  Object.assign(MOST, {
    'lines in a file': 900,
    'records in a file': 200,
    'conversations at once': 20,
    'lines, commas and brackets in YAML': 300,
    'values at once': 2000,
    'values in a single document or line': 500,
    'characters in an event of several lines': 700,
    'broken lines, or pieces of data amid other text': 50,
  });
});

const PROMPT = '{"role":"user","content":"Hi"}\n';
const list = (length: number) => `[${'{},'.repeat(length - 1)}{}]`;
const call = (input: string) =>
  `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"a","input":{"a":${input}}}]}\n`;
const open = (...files: (string | Buffer<ArrayBuffer>)[]) =>
  readConversations(files.map((file, index) => ({ name: `file-${index}`, blob: new Blob([file]) })));

test.each([
  ['newlines', '\n'.repeat(901), '900 lines'],
  ['tiny messages', PROMPT.repeat(201), '200 records'],
  ['tiny events', 'data: {"type":"ping"}\n\n'.repeat(201), '200 records'],
  ['brackets that never close', '['.repeat(501), '500 values in a single'],
  ['tiny values', list(501), '500 values in a single'],
  ['tiny values in a string', call(JSON.stringify(list(501))), '500 values in a single'],
  ['tiny values amid prose', `See ${list(501)}`, '500 values in a single'],
  ['tiny values on many lines', call(list(400)).repeat(6), '2,000 values at once'],
  ['tiny conversations', `{"messages":[${PROMPT.trim()}]}\n`.repeat(21), '20 conversations'],
  ['tiny values in YAML', `interactions:\n- ${list(200)}`, '300 lines, commas'],
  ['an endless event', 'data: {},{},{},\n'.repeat(50), '700 characters'],
  ['broken lines', PROMPT.repeat(3) + '{"a"}\n'.repeat(51), '50 broken lines'],
  ['pieces amid prose', 'See {"a":1}. '.repeat(60), '50 broken lines, or pieces'],
])('%s are refused by a named limit, also in gzip and in a report', async (_, text, limit) => {
  const packed = gzipSync(text);
  for (const file of [text, packed, dataElementOf(packed.toString('base64'))])
    await expect(open(file)).rejects.toThrow(`up to ${limit}`);
});

test('a file at the limits is read whole, and chatter between its records is not counted as broken', async () => {
  const { conversations, gaps } = await open(PROMPT.repeat(200) + 'Working\n'.repeat(700));
  expect([conversations[0].tree.nodes.length, gaps]).toEqual([200, []]);
});

test('commas and brackets inside strings are not taken for values', () => {
  const quoted = JSON.stringify(['\\', `"${',['.repeat(600)}`]);
  expect(() => checkText(quoted)).not.toThrow();
  expect(() => checkText(`[${quoted},${list(500)}]`)).toThrow('500 values');
});

test('a bomb among files is named, and the others are read', async () => {
  const { notes } = await open('\n'.repeat(901), PROMPT);
  expect(notes).toEqual([expect.stringMatching(/^file-0: Could not be read.*900 lines/)]);
});

test('files that are too much together are refused together', async () => {
  await expect(open(...Array(6).fill(call(list(400))))).rejects.toThrow(/^file-4: .*2,000 values at once/);
});

test('a transcript is held to the limits before it is rescued', async () => {
  await expect(rescueTranscript(new Blob(['\n'.repeat(901)]))).rejects.toThrow('900 lines');
});
