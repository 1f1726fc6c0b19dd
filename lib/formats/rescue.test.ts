import { expect, test } from 'vitest';
import { checkConversation } from '@/lib/contract/conversation';
import { rescueTranscript } from './rescue';
import { open } from './test-support';
import { assistant, call, result, STUCK, thinking, TIDIED, transcriptOf, user } from './test-transcripts';

async function rescue(text) {
  const { file, ...account } = await rescueTranscript(new Blob([text]));
  return { bytes: Buffer.from(await file.arrayBuffer()), ...account };
}
const recordsOf = (text) =>
  String(text)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const findingsOf = async (text) => checkConversation((await open(text)).conversations[0]);

/** The session as Claude Code leaves it when the API refuses its next request. */
function refused(session, message) {
  const records = recordsOf(
    transcriptOf([...session, user('Go on.'), assistant(`API Error: 400 ${message}`)]),
  );
  records.at(-1).isApiErrorMessage = true;
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

test.each(Object.entries(STUCK))('mends %s, on just the lines that it lists', async (_, session) => {
  const text = transcriptOf(session);
  const { bytes, changes, left } = await rescue(text);
  const [before, after] = [text.split('\n'), bytes.toString().split('\n')];
  const changed = before.flatMap((line, index) => (line === after[index] ? [] : [index + 1]));
  expect(changed).not.toEqual([]);
  expect(new Set(changes.flatMap(({ lines }) => lines))).toEqual(new Set(changed));
  const frame = ({ message, ...record }) => ({ ...record, message: { ...message, content: null } });
  expect(recordsOf(bytes).map(frame)).toEqual(recordsOf(text).map(frame));
  expect(left).toEqual([]);
  expect((await rescue(bytes)).changes).toEqual([]);
});

test.each(Object.entries(TIDIED))('%s is no error in a transcript, and is left alone', async (_, session) => {
  const text = transcriptOf(session);
  expect((await findingsOf(text)).filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(await rescue(text)).toMatchObject({ bytes: Buffer.from(text), changes: [], left: [] });
});

test('a fault that will be sent next is an error, and one that a later request got past is not', async () => {
  const session = STUCK['an empty error result'];
  expect(await findingsOf(transcriptOf(session.slice(0, -1)))).toMatchObject([
    { severity: 'error', rule: 'error-result' },
  ]);
  expect(await findingsOf(transcriptOf(session))).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('pieced together') },
  ]);
});

test('keeps a byte order mark, line endings, broken lines and bytes that are no text', async () => {
  const [go, ...rest] = transcriptOf(STUCK['a foreign call id'])
    .replaceAll('\n', '\r\n')
    .split(/(?<=\n)/);
  const file = (records) =>
    Buffer.concat([
      Buffer.from(`\ufeff${go.replaceAll('":', '": ')}\r\n`),
      Buffer.from([0xff, 10]),
      Buffer.from(`${records}{"type":"us`),
    ]);
  const { bytes, changes } = await rescue(file(rest.join('')));
  expect(bytes).toEqual(file(rest.join('').replaceAll('functions.Read:0', 'functions_Read_0')));
  expect(changes).toMatchObject([{ lines: [4, 5] }]);
});

test('mends a record wherever the file repeats it', async () => {
  const { bytes } = await rescue(transcriptOf(STUCK['a foreign call id']).repeat(2));
  expect(bytes.toString()).not.toContain('functions.Read:0');
});

test('mends what Claude Code usually tidies, where the API has refused it', async () => {
  const text = refused(
    TIDIED['a missing result'],
    'messages.1: `tool_use` ids were found without `tool_result` blocks immediately after: toolu_1.',
  );
  const { bytes, left } = await rescue(text);
  expect(recordsOf(bytes)[2].message.content).toMatchObject([{ tool_use_id: 'toolu_1' }, { text: 'Stop.' }]);
  expect(left).toEqual([]);
});

test.each([
  'messages.7.content.0: Invalid `signature` in `thinking` block',
  'messages.1.content.0: `thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified.',
])('removes thinking that looks whole after "%s"', async (message) => {
  const session = [user('Go.'), assistant(thinking(), call()), user(result()), assistant('Done.')];
  const { bytes, changes } = await rescue(refused(session, message));
  expect(changes).toMatchObject([{ lines: [2] }]);
  expect(recordsOf(bytes)[1].message.content).toEqual([]);
});

test.each([
  ['preservedSegment', (uuids) => ({ headUuid: uuids[0], tailUuid: uuids[1] })],
  ['preservedMessages', (uuids) => ({ uuids })],
])('mends what a compaction kept by %s, and not what it dropped', async (field, describe) => {
  const pair = (id) => [assistant(call(id)), user(result(id))];
  const records = recordsOf(
    transcriptOf([user('Go.'), ...pair('a.1'), ...pair('b.2'), user(), user('Summary.'), ...pair('c.3')]),
  );
  const compactMetadata = { [field]: describe([records[3].uuid, records[4].uuid]) };
  const boundary = { type: 'system', subtype: 'compact_boundary', parentUuid: null, message: undefined };
  Object.assign(records[5], boundary, { compactMetadata });
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  const { bytes, changes } = await rescue(text);
  expect(changes).toMatchObject([{ lines: [4, 5] }, { lines: [8, 9] }]);
  expect(bytes.toString()).toBe(text.replaceAll('b.2', 'b_2').replaceAll('c.3', 'c_3'));
});

test('mends a prompt that was queued amid parallel calls, inside its attachment', async () => {
  const [{ content: prompt }] = STUCK['an image as a data: URL'];
  const records = recordsOf(
    transcriptOf([
      user('Go.'),
      assistant(call(), call('toolu_2')),
      user(result()),
      user(),
      user(result('toolu_2')),
      assistant('Done.'),
    ]),
  );
  const attachment = { type: 'queued_command', prompt };
  Object.assign(records[4], { type: 'attachment', message: undefined, attachment });
  const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  const { bytes, changes, left } = await rescue(text);
  expect([changes, left]).toMatchObject([[{ lines: [5] }], []]);
  expect(bytes.toString()).toBe(text.replace('data:image/png;base64,', ''));
});

test('after a rescue, the old refusal is not passed off as a fault that is left', async () => {
  const { bytes, notes } = await rescue(
    refused(STUCK['an empty error result'], 'content cannot be empty if `is_error` is true'),
  );
  expect(notes.join()).toContain('old refusal');
  expect(await findingsOf(bytes.toString())).toMatchObject([
    { message: expect.stringContaining('old refusal') },
  ]);
  expect((await rescue(bytes)).left).toMatchObject([{ text: expect.stringContaining('resume it') }]);
});

test('says so where a refusal has no fault to show for it', async () => {
  const { changes, left } = await rescue(refused([user('Go.'), assistant('Done.')], 'prompt is too long'));
  expect([changes, left]).toMatchObject([[], [{ lines: [4], text: expect.stringContaining('too long') }]]);
});

test.each([
  '',
  '{"messages":[{"role":"user","content":"Hi"}]}',
  '{"type":"message","role":"assistant","content":[]}',
])('refuses what is no session file: %s', (text) =>
  expect(rescue(text)).rejects.toThrow('not a Claude Code session file'),
);
