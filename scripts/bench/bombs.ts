import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { MB } from '@/lib/formats/limits';
import { dataElementOf } from '@/lib/formats/report';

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

function gzipOf({ before = '', piece, megabytes, after = '' }: Bomb): Buffer {
  const text = piece.repeat(Math.floor(MB / piece.length));
  return gzipSync(
    Buffer.concat([before, ...Array<string>(megabytes).fill(text), after].map((part) => Buffer.from(part))),
    { level: 1 },
  );
}

export function writeBomb(folder: string, bomb: Bomb, as: 'gz' | 'html' = 'gz'): string {
  const path = join(folder, `${bomb.name.replaceAll(' ', '-')}.${as}`);
  const packed = gzipOf(bomb);
  writeFileSync(path, as === 'gz' ? packed : `<!doctype html>${dataElementOf(packed.toString('base64'))}`);
  return path;
}
