// Each command on an input of a usual size and on ten times that. The inputs are awkward on purpose, and unlike
// the transcripts that the other benchmarks share.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { JsonObject } from '@/lib/protocol/json';
import { measureCommand } from '../command';
import type { Figure } from '../suite';

const times = <Item>(length: number, make: (n: number) => Item): Item[] =>
  Array.from({ length }, (_, n) => make(n));
const lines = (records: readonly object[]): string =>
  records.map((one) => `${JSON.stringify(one)}\n`).join('');

const tool = (n: number): JsonObject => ({
  name: `find_${n}`,
  description: `Finds a parcel in depot ${n}.`,
  input_schema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
});
const call = (id: number): JsonObject => ({
  type: 'tool_use',
  id: `toolu_${id}`,
  name: 'find_0',
  input: { id: `P-${id}` },
});
const result = (id: number): JsonObject => ({
  type: 'tool_result',
  tool_use_id: `toolu_${id}`,
  content: `Parcel P-${id} is for buyer${id}@example.com. ${'It was scanned. '.repeat(30)}`,
});
const user = (content: string | JsonObject[]): JsonObject => ({ role: 'user', content });
const turn = (content: JsonObject[]): JsonObject => ({ role: 'assistant', content });
const request = (messages: JsonObject[], tools = 3): JsonObject => ({
  model: 'claude-sonnet-4-5',
  max_tokens: 1024,
  tools: times(tools, tool),
  messages,
});
const response = (n: number, content: JsonObject[]): JsonObject => ({
  ...turn(content),
  id: `msg_${n}`,
  type: 'message',
  model: 'claude-sonnet-4-5',
  stop_reason: 'tool_use',
  usage: { input_tokens: 900, output_tokens: 40 },
});
const ask = (n = 0): JsonObject => user(`Where is parcel P-${n}?`);
const rounds = (count: number, round: (n: number) => JsonObject[]): JsonObject[] => [
  ask(),
  ...times(count, round).flat(),
];
const sound = (n: number): JsonObject[] => [turn([call(n)]), user([result(n)])];
/** In turn: a result that is missing, a result without a call, and an id that repeats. */
const faulty = (n: number): JsonObject[] =>
  n % 3 === 2 ? sound(2) : [turn([call(n)]), user(n % 3 ? [result(n), result(-n)] : 'Go on.')];
const logged = (n: number): JsonObject[] => [request([ask(n)]), response(n, [call(n)])];

const session = (count: number): string =>
  lines(
    rounds(count, (n) => [
      response(n, [call(n)]),
      user([result(n), { type: 'text', text: n % 5 ? 'On.' : '' }, ...(n % 7 ? [] : [result(-n - 1)])]),
    ]).map((message, n) => ({
      type: message.role,
      sessionId: 's',
      uuid: `u${n}`,
      parentUuid: n > 0 ? `u${n - 1}` : null,
      timestamp: new Date(n * 1000).toISOString(),
      message,
    })),
  );

/** Sends so many requests, each of a conversation of its own. */
const PROGRAM = `for (let n = 0; n < process.argv[1]; n++) {
  const body = JSON.stringify(${JSON.stringify(request([ask()]))}).replace('P-0', 'P-' + n);
  const headers = { 'content-type': 'application/json', 'x-api-key': 'dummy', 'anthropic-version': '2023-06-01' };
  await (await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', headers, body })).text();
}`;

interface Shape {
  readonly name: string;
  readonly usual: number;
  /** A file, or the files of a folder. */
  readonly make: (count: number) => string | string[];
  /** Each is split at its spaces. */
  readonly commands: readonly string[];
}

const READERS = ['check FILE', 'stats FILE', 'convert FILE --to loopstep'];
const ALL = [
  ...READERS,
  'fix FILE',
  'convert FILE --to html --redact emails',
  'convert FILE --to python',
  'run FILE --max-iterations 1',
];

const SHAPES: readonly Shape[] = [
  {
    name: 'sound rounds',
    usual: 2000,
    make: (count) => lines([request(rounds(count, sound))]),
    commands: ALL,
  },
  {
    name: 'faulty rounds',
    usual: 1000,
    make: (count) => lines([request(rounds(count, faulty))]),
    commands: ['check FILE', 'fix FILE'],
  },
  {
    name: 'parallel calls, half answered',
    usual: 1000,
    make: (count) =>
      lines([request([ask(), turn(times(count, call)), user(times(count / 2, (n) => result(2 * n)))])]),
    commands: [...READERS, 'fix FILE'],
  },
  {
    name: 'tools',
    usual: 500,
    make: (count) => lines([request([ask()], count)]),
    commands: ['check FILE', 'run FILE --max-iterations 1'],
  },
  {
    name: 'conversations in a log',
    usual: 1000,
    make: (count) => lines(times(count, logged).flat()),
    commands: [...READERS, 'fix FILE'],
  },
  {
    name: 'retries in a log',
    usual: 500,
    make: (count) => lines(times(count, (n) => [request([ask()]), response(n, [call(n)])]).flat()),
    commands: READERS,
  },
  {
    name: 'rounds of a faulty session',
    usual: 1000,
    make: session,
    commands: [...READERS, 'fix FILE --to claude-code'],
  },
  { name: 'files', usual: 300, make: (count) => times(count, (n) => lines(logged(n))), commands: READERS },
  {
    name: 'cases',
    usual: 100,
    make: (count) =>
      JSON.stringify({
        request: { model: 'claude-sonnet-4-5', max_tokens: 1024 },
        tools: [tool(0)],
        mocks: { find_0: { result: 'In the depot.' } },
        runs: 1,
        cases: times(count, (n) => ({
          name: `Parcel ${n}`,
          prompt: `Find parcel P-${n}.`,
          expect: { first: 'find_0' },
        })),
      }),
    commands: ['test FILE --source simulator --record', 'test FILE --json'],
  },
  {
    name: 'requests',
    usual: 200,
    make: () => '',
    commands: ['record FILE --source simulator -- PROGRAM', 'replay FILE -- PROGRAM'],
  },
];

function write(path: string, content: string | string[]): string {
  if (typeof content === 'string') writeFileSync(path, content);
  else {
    mkdirSync(path);
    for (const [n, text] of content.entries()) writeFileSync(join(path, `${n}.jsonl`), text);
  }
  return path;
}

export default async function* growth(): AsyncIterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  try {
    for (const [index, { name, usual, make, commands }] of SHAPES.entries()) {
      const inputs = [usual, 10 * usual].map((count) => ({
        count,
        path: write(join(folder, `${index}-${count}.json`), make(count)),
      }));
      for (const command of commands) {
        const title = command.replace(/ FILE| -- .*/g, '');
        const seconds: number[] = [];
        for (const { count, path } of inputs) {
          const words: Record<string, string[]> = {
            FILE: [path],
            PROGRAM: [process.execPath, '--input-type=module', '-e', PROGRAM, String(count)],
          };
          const { status, stderr, cpu, peakMB } = await measureCommand(
            command.split(' ').flatMap((word) => words[word] ?? word),
          );
          if (status !== 0 && status !== 1)
            throw new Error(`${title} failed on ${count} ${name}: ${stderr.slice(-500)}`);
          seconds.push(cpu);
          yield { name: `${title}, ${count} ${name}: CPU`, value: cpu, unit: 's' };
          yield { name: `${title}, ${count} ${name}: peak memory`, value: peakMB, unit: 'MB' };
        }
        const [small = NaN, large = NaN] = seconds;
        yield { name: `${title}, ${name}: growth of CPU`, value: large / small, unit: '×', target: 10 };
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
