import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Json } from '@/lib/protocol/json';
import { RecordingWriter } from '@/lib/recording/writer';
import { median, type Figure } from '../suite';

const RUNS = 9;
const TURNS = 5;
const SETUP = {
  model: 'claude-opus-5',
  max_tokens: 1000,
  tools: [{ name: 'look_up', description: 'Look a word up.', input_schema: { type: 'object' } }],
};

/** Sends the first loop of a recording. With no server to ask, it only starts. */
const PROGRAM = `
  const messages = [{ role: 'user', content: 'Look up word 0.' }];
  const url = process.env.ANTHROPIC_BASE_URL;
  await fetch('data:,');
  for (let turn = 0; url && turn < ${TURNS}; turn++) {
    const body = JSON.stringify({ ...${JSON.stringify(SETUP)}, messages });
    const { content } = await (await fetch(url + '/v1/messages', { method: 'POST', body })).json();
    const result = { type: 'tool_result', tool_use_id: content[0].id, content: 'meaning '.repeat(100) };
    messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  }`;

function writeRecording(path: string, loops: number): void {
  const writer = new RecordingWriter(path);
  for (let loop = 0; loop < loops; loop++) {
    let messages: Json[] = [{ role: 'user', content: `Look up word ${loop}.` }];
    for (let turn = 0; turn < TURNS; turn++) {
      const id = `toolu_${loop}_${turn}`;
      const content = [{ type: 'tool_use', id, name: 'look_up', input: { turn } }];
      writer.add({
        source: 'api',
        request: { ...SETUP, messages },
        outcome: { response: { content, stop_reason: 'tool_use' } },
      });
      const result = { type: 'tool_result', tool_use_id: id, content: 'meaning '.repeat(100) };
      messages = [...messages, { role: 'assistant', content }, { role: 'user', content: [result] }];
    }
  }
  writer.finish();
}

function timeOf(args: readonly string[]): number {
  const env = { ...process.env, ANTHROPIC_BASE_URL: '' };
  const startedAt = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  return performance.now() - startedAt;
}

export default async function* replay(): AsyncIterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  const program = ['--input-type=module', '-e', PROGRAM];
  try {
    for (const loops of [1, 200]) {
      const path = join(folder, `${loops}.jsonl`);
      writeRecording(path, loops);
      const replayed = ['bin/loopstep.js', 'replay', path, '--', process.execPath, ...program];
      const added = Array.from({ length: RUNS }, () => timeOf(replayed) - timeOf(program));
      const size = `${loops * TURNS} requests, ${Math.round(statSync(path).size / 1000)} kB`;
      yield {
        name: `added to a command of ${TURNS} requests (recorded: ${size})`,
        value: median(added),
        unit: 'ms',
        target: 300,
      };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
