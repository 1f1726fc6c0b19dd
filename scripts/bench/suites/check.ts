import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkRequest } from '@/lib/contract/check';
import { assistant, tool, user } from '@/lib/contract/examples';
import { newTool, setupOfBody, withTool, type Setup } from '@/lib/conversation/setup';
import { asObject, stringifyJson, type Json } from '@/lib/protocol/json';
import { median, type Figure } from '../suite';
import { generateMessages, toRequest } from '../transcript';

const RUNS = 7;
/** Makes a request of about 50 MB. */
const ITERATIONS_IN_FILE = 10_500;
const ITERATIONS_OPEN = 10_000;
const TOOLS_OPEN = 500;

function elapsed(work: () => unknown): number {
  const startedAt = performance.now();
  work();
  return performance.now() - startedAt;
}

function runNode(...args: string[]): void {
  const { status, stderr } = spawnSync(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${String(stderr)}`);
}

/** Each is a whole process, and they take turns, so that noise falls on both. */
function* command(): Iterable<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  const file = join(folder, 'request.json');
  try {
    writeFileSync(
      file,
      stringifyJson(toRequest([...generateMessages(ITERATIONS_IN_FILE, 1), user('Thanks.')])),
    );
    const runs = Array.from({ length: RUNS }, () => ({
      bare: elapsed(() => runNode('-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', file)),
      check: elapsed(() => runNode('bin/loopstep.js', 'check', '--json', file)),
    }));
    const [bare, check] = [median(runs.map((run) => run.bare)), median(runs.map((run) => run.check))];
    yield {
      name: `read and JSON.parse ${Math.round(statSync(file).size / 1e6)} MB`,
      value: bare,
      unit: 'ms',
    };
    yield { name: 'loopstep check of the same', value: check, unit: 'ms' };
    yield { name: 'check, over read and JSON.parse', value: check / bare, unit: '×', target: 2.5 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function* incremental(): Iterable<Figure> {
  let messages: Json[] = generateMessages(ITERATIONS_OPEN, 1);
  const base = setupOfBody(toRequest([]));
  const more = Array.from({ length: TOOLS_OPEN - base.tools.length }, (_, index) =>
    newTool(tool({ name: `tool_${index}`, description: `Looks up record ${index} of the catalogue.` })),
  );
  const setup: Setup = { ...base, tools: [...base.tools, ...more] };
  const [called] = setup.tools;
  const timed = (work: (run: number) => unknown): number =>
    median(Array.from({ length: RUNS }, (_, run) => elapsed(() => work(run))));

  yield {
    name: `first check of ${ITERATIONS_OPEN} iterations and ${TOOLS_OPEN} tools`,
    value: elapsed(() => checkRequest(setup, messages, 'record')),
    unit: 'ms',
  };
  const step = timed(() =>
    checkRequest(setup, (messages = [...messages, user('Go on.'), assistant('Done.')]), 'record'),
  );
  yield { name: 'check again after a step', value: step, unit: 'ms' };
  const keystroke = timed((run) => {
    const definition = {
      ...asObject(called?.definition),
      input_schema: { type: 'object', required: [`key${run}`] },
    };
    return checkRequest(withTool(setup, called?.key ?? '', { definition }), messages, 'record');
  });
  yield {
    name: "check again after a keystroke that breaks all of a tool's calls",
    value: keystroke,
    unit: 'ms',
    target: 100,
  };
}

export default async function* check(): AsyncIterable<Figure> {
  yield* command();
  yield* incremental();
}
