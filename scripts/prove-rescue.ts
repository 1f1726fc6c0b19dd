// Resumes faulty sessions in the real Claude Code, against a stub on this machine, before and after a rescue.
// Usage: npm run test:claude-code -- PATH_TO_CLAUDE
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { apiErrorOf, checkBody, isError } from '@/lib/contract/check';
import { STUCK, TIDIED, transcriptOf, type Session } from '@/lib/formats/test-transcripts';
import { parseJson, stringifyJson, type JsonObject } from '@/lib/protocol/json';

const ANSWER = 'The session goes on.';
const LOOPSTEP = resolve('bin/loopstep.js');

const [, , claude] = process.argv;
if (!claude) throw new Error('Name the claude program: npm run test:claude-code -- PATH');

const EVENTS: readonly (JsonObject & { type: string })[] = [
  {
    type: 'message_start',
    message: {
      id: 'msg_stub',
      type: 'message',
      role: 'assistant',
      model: 'claude-opus-5-6',
      content: [],
      usage: { input_tokens: 1, output_tokens: 1 },
    },
  },
  { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
  { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: ANSWER } },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
  { type: 'message_stop' },
];

/** The stub refuses what the checker would. So this shows what Claude Code sends, and nothing about the API. */
let refusals = 0;
const stub = createServer((request, response) => {
  void text(request).then((body) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url ?? '')) return response.writeHead(404).end();
    const fault = checkBody(parseJson(body), 'request').findings.find(
      (finding) => isError(finding) && finding.path[0] === 'messages',
    );
    if (!fault) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      return response.end(
        EVENTS.map((event) => `event: ${event.type}\ndata: ${stringifyJson(event)}\n\n`).join(''),
      );
    }
    refusals++;
    response.writeHead(400, { 'content-type': 'application/json' });
    return response.end(
      stringifyJson({ type: 'error', error: { type: 'invalid_request_error', message: apiErrorOf(fault) } }),
    );
  });
}).listen(0, '127.0.0.1');
await once(stub, 'listening');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'loopstep-rescue-')));

function run(program: string, args: readonly string[], home: string): Promise<string> {
  const env = {
    NODE_ENV: 'production' as const,
    PATH: '/usr/bin:/bin',
    HOME: home,
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${(stub.address() as AddressInfo).port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  return new Promise((done) => {
    execFile(program, args, { cwd: scratch, env, timeout: 60_000 }, (error, out, err) =>
      done(out + err || (error?.message ?? '')),
    ).stdin?.end();
  });
}

/** Writes a session into an empty home of its own. */
function prepare(session: Session): { resume(): Promise<string>; rescue(): Promise<boolean> } {
  const id = randomUUID();
  const home = join(scratch, id);
  const folder = join(home, '.claude', 'projects', scratch.replace(/[^a-z0-9]/gi, '-'));
  const file = join(folder, `${id}.jsonl`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, transcriptOf(session, id));
  return {
    async resume() {
      refusals = 0;
      const output = await run(
        resolve(claude ?? ''),
        ['--tools', 'Read', '--resume', id, '-p', 'Go on.'],
        home,
      );
      if (refusals === 0) return output.includes(ANSWER) ? 'resumes' : `breaks: ${output.trim()}`;
      return output.includes(ANSWER) ? 'resumes on a retry' : 'fails';
    },
    async rescue() {
      const before = readFileSync(file);
      await run(process.execPath, [LOOPSTEP, 'fix', file, '--to', 'claude-code', '--in-place'], home);
      return !before.equals(readFileSync(file));
    },
  };
}

function record(name: string, holds: boolean, seen: string): void {
  console.log(`${holds ? 'ok    ' : 'FAILED'} ${name}: ${seen}`);
  if (!holds) process.exitCode = 1;
}

try {
  console.log((await run(resolve(claude), ['--version'], scratch)).trim());
  for (const [name, session] of Object.entries(STUCK)) {
    const stuck = prepare(session);
    const before = await stuck.resume();
    await stuck.rescue();
    const after = await stuck.resume();
    record(
      name,
      ['fails', 'resumes on a retry'].includes(before) && after === 'resumes',
      `${before} before, ${after} after`,
    );
  }
  for (const [name, session] of Object.entries(TIDIED)) {
    const tidied = prepare(session);
    const isChanged = await tidied.rescue();
    const outcome = await tidied.resume();
    record(name, !isChanged && outcome === 'resumes', `${isChanged ? 'changed' : 'left alone'}, ${outcome}`);
  }
} finally {
  stub.close();
  rmSync(scratch, { recursive: true });
}
