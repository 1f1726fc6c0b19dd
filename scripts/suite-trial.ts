// Runs `loopstep test` as a user would, against a loopback stub that stands where the API does.
import { spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import '@/e2e/support/environment';
import { startStub } from '@/e2e/support/server-stub';
import { eventsOf, writeEvent } from '@/lib/model/sse';
import { asObject, parseJson, stringifyJson, type Json, type JsonObject } from '@/lib/protocol/json';

export const BUILT = ['bin/loopstep.js'];
export const FROM_SOURCE = ['--import', 'tsx', 'lib/cli/main.ts'];

export interface StubCall {
  readonly name: string;
  readonly input: Json;
}

interface SuiteTrial {
  /** Node's arguments for the command. */
  readonly command: readonly string[];
  readonly suite: string;
  readonly flags?: readonly string[];
  /** With none, the response is a text that ends the turn. */
  callsFor(request: JsonObject): readonly StubCall[];
}

export interface SuiteOutput {
  readonly variants: readonly { rate: number; interval: [number, number]; pass_k: number[] }[];
  readonly cases: readonly { name: string; runs: { status: string; failures: string[] }[] }[];
}

const REPORT_USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

let responses = 0;

function responseTo({ model }: JsonObject, calls: readonly StubCall[]): JsonObject {
  const id = ++responses;
  const blocks = calls.map(({ name, input }, index) => ({
    type: 'tool_use',
    id: `toolu_${id}_${index}`,
    name,
    input,
  }));
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: calls.length > 0 ? blocks : [{ type: 'text', text: 'That is all.' }],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 100, output_tokens: 20 },
  };
}

export async function trySuite(
  trial: SuiteTrial,
): Promise<{ output: SuiteOutput; usage: NodeJS.ResourceUsage }> {
  const stub = await startStub(async (request, response) => {
    const body = asObject(parseJson(await text(request)));
    const message = responseTo(body, trial.callsFor(body));
    response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
    response.end(body.stream ? eventsOf(message).map(writeEvent).join('') : stringifyJson(message));
  });
  const folder = await mkdtemp(join(tmpdir(), 'loopstep-suite-'));
  try {
    const path = join(folder, 'trial.suite.yaml');
    await writeFile(path, trial.suite);
    const flags = ['--source', 'api', '--max-usd', '100', '--json', ...(trial.flags ?? [])];
    const child = spawn(
      process.execPath,
      ['--import', REPORT_USAGE, ...trial.command, 'test', path, ...flags],
      {
        env: { ...process.env, ANTHROPIC_BASE_URL: stub.origin, ANTHROPIC_API_KEY: 'stub-key' },
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      },
    );
    const [printed, told, usage = ''] = await Promise.all(
      child.stdio.slice(1).map((out) => text(out as Readable)),
    );
    if (!printed) throw new Error(`loopstep test printed nothing. ${told}`);
    return { output: JSON.parse(printed) as SuiteOutput, usage: JSON.parse(usage) as NodeJS.ResourceUsage };
  } finally {
    stub.close();
    await rm(folder, { recursive: true });
  }
}
