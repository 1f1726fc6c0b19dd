import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { MB } from '@/lib/formats/limits';

/** A piece of text, repeated until it fills so many megabytes. */
interface Bomb {
  readonly name: string;
  readonly before?: string;
  readonly piece: string;
  readonly megabytes: number;
  readonly after?: string;
}

const MESSAGES = '{"role":"user","content":"a"}\n{"role":"assistant","content":"b"}\n';
const REQUEST = '{"model":"claude-sonnet-4-5","max_tokens":1,"messages":[';
const CALL = '{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"a","input":{"a":[';

/** Those of 149 and 499 MB lie just under the limits on bytes. */
export const BOMBS: readonly Bomb[] = [
  { name: 'newlines', piece: '\n', megabytes: 600 },
  { name: 'newlines after records', before: MESSAGES + MESSAGES, piece: '\n', megabytes: 600 },
  { name: 'tiny messages', piece: MESSAGES, megabytes: 700 },
  { name: 'spaces', piece: ' ', megabytes: 600 },
  { name: 'fewer spaces', piece: ' ', megabytes: 149 },
  { name: 'one endless string', before: '{"a":"', piece: 'a', megabytes: 600 },
  { name: 'open brackets', piece: '[', megabytes: 149 },
  { name: 'open brackets in a string', before: '{"a":"', piece: '[', megabytes: 149, after: '"}' },
  { name: 'empty objects', before: '[', piece: '{},', megabytes: 149, after: '{}]' },
  { name: 'empty objects in a row', piece: '{} ', megabytes: 149 },
  { name: 'zeros', before: '[', piece: '0,', megabytes: 149, after: '0]' },
  { name: 'empty records', piece: '{}\n', megabytes: 499 },
  { name: 'broken records', before: MESSAGES + MESSAGES, piece: '{"a"}\n', megabytes: 499 },
  { name: 'short lines of prose', piece: 'so it goes on and on\n', megabytes: 149 },
  {
    name: 'empty objects in YAML',
    before: 'interactions:\n',
    piece: `- [${'{},'.repeat(30)}{}]\n`,
    megabytes: 149,
  },
  { name: 'tiny events', piece: 'data: {"type":"ping"}\n\n', megabytes: 499 },
  { name: 'tiny requests', piece: `${REQUEST}{"role":"user","content":"a"}]}\n`, megabytes: 499 },
  {
    name: 'tiny messages in one request',
    before: REQUEST,
    piece: MESSAGES.replaceAll('\n', ','),
    megabytes: 45,
    after: '{"role":"user","content":"a"}]}',
  },
  { name: 'calls full of empty objects', piece: `${CALL}${'{},'.repeat(30_000)}{}]}}]}\n`, megabytes: 499 },
];

/** It is never whole in memory, since on Linux a child process's peak starts from its parent's size. */
export async function writeBomb(folder: string, bomb: Bomb): Promise<string> {
  const { name, before = '', piece, megabytes, after = '' } = bomb;
  const path = join(folder, `${name.replaceAll(' ', '-')}.gz`);
  const megabyte = Buffer.from(piece.repeat(Math.floor(MB / piece.length)));
  const parts = [before, ...Array<Buffer>(megabytes).fill(megabyte), after];
  await pipeline(parts, createGzip({ level: 1 }), createWriteStream(path));
  return path;
}
