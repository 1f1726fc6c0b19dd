// `loopstep stats` against ccusage, a native program that only sums usage. It sees no files but the generated ones.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLoopstep } from '@/e2e/support/server';
import { withPage } from '@/e2e/support/server-page';
import { asNumber, asObject, parseJson } from '@/lib/protocol/json';
import { watcher } from '../open-trace';
import { installPeer, PEERS } from '../peers';
import { median, type Figure } from '../suite';
import { transcriptLines } from '../transcript';

const FOLDER_BYTES = 281e6;
const SESSION_ITERATIONS = [5, 10, 20, 20, 40, 40, 80, 250];
const RUNS = 3;
/** ccusage's name for each of ours. */
const TOKEN_NAMES = {
  input: 'inputTokens',
  output: 'outputTokens',
  cache_read: 'cacheReadTokens',
  cache_write: 'cacheCreationTokens',
};
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("\\npeak",process.resourceUsage().maxRSS))';
const BARE_PARSE = `for (const name of fs.readdirSync(process.argv[1], { recursive: true }))
  if (name.endsWith('.jsonl'))
    for (const line of fs.readFileSync(path.join(process.argv[1], name), 'utf8').split('\\n')) if (line) JSON.parse(line)`;

interface Ran {
  readonly ms: number;
  readonly stdout: string;
  readonly stderr: string;
}

function run(program: string, args: readonly string[], env?: NodeJS.ProcessEnv): Ran {
  const startedAt = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
  return { ms: performance.now() - startedAt, stdout, stderr };
}

/** Each copy of a session gets ids of its own, or it would count as a repeat. Gives the number of files. */
function writeSessions(folder: string): number {
  const sessions = SESSION_ITERATIONS.map((size, seed) =>
    [...transcriptLines(size, 'claude-code', seed + 1)].join(''),
  );
  let files = 0;
  for (let bytes = 0; bytes < FOLDER_BYTES;) {
    const project = join(folder, 'projects', `project-${files}`);
    mkdirSync(project, { recursive: true });
    for (const session of sessions) {
      const text = session.replace(/"(msg|req)_/g, `"$1_${files++}x`);
      writeFileSync(join(project, `${/"sessionId":"([^"]+)"/.exec(text)?.[1]}.jsonl`), text);
      bytes += Buffer.byteLength(text);
    }
  }
  return files;
}

/** Gives the native program, so that the start of its Node launcher is not counted against it. */
function nativePeer(env: NodeJS.ProcessEnv): string {
  const modules = installPeer('ccusage');
  // The launcher's first run makes it executable.
  run(process.execPath, [join(modules, 'ccusage/src/cli.js'), '--version'], env);
  const builds = join(modules, '@ccusage');
  const bin = join(builds, readdirSync(builds)[0] ?? '', 'bin');
  return join(bin, readdirSync(bin)[0] ?? '');
}

type Listing = Readonly<Record<'first' | 'last', number>>;

/** From the start of `loopstep FOLDER`, with the browser open. */
const timeListing = (folder: string, sessions: number): Promise<Listing> =>
  withPage(async (page) => {
    await page.addInitScript(
      watcher(`
        const first = await shown('main [aria-rowcount]', '');
        return { first, last: await shown('main:not(:has(progress)) [aria-rowcount="${sessions + 1}"]', '') };
      `),
    );
    const startedAt = Date.now();
    const { url, stop } = await startLoopstep([folder]);
    try {
      await page.goto(url);
      const { first, last } = await page.evaluate<Listing>('window.watched');
      return { first: first - startedAt, last: last - startedAt };
    } finally {
      await stop();
    }
  });

export default async function* folder(): AsyncIterable<Figure> {
  const root = mkdtempSync(join(tmpdir(), 'loopstep-bench-'));
  const [data, home] = [join(root, 'claude'), join(root, 'home')];
  try {
    mkdirSync(home);
    const env = { NODE_ENV: 'production', HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: data } as const;
    const peer = nativePeer(env);
    const files = writeSessions(data);
    const runs = Array.from({ length: RUNS }, () => ({
      theirs: run(peer, ['claude', 'daily', '--offline', '--json'], env),
      bare: run(process.execPath, ['-e', BARE_PARSE, data], env),
      ours: run(
        process.execPath,
        ['--import', REPORT_MEMORY, 'bin/loopstep.js', 'stats', '--json', data],
        env,
      ),
    }));
    const timeOf = (side: 'theirs' | 'bare' | 'ours'): number => median(runs.map((one) => one[side].ms));
    yield {
      name: `${PEERS.ccusage} on ${files} sessions, ${FOLDER_BYTES / 1e6} MB`,
      value: timeOf('theirs'),
      unit: 'ms',
    };
    yield { name: 'read and JSON.parse the same, on one thread', value: timeOf('bare'), unit: 'ms' };
    yield { name: 'loopstep stats --json of the same', value: timeOf('ours'), unit: 'ms' };
    yield { name: 'stats, over ccusage', value: timeOf('ours') / timeOf('theirs'), unit: '×', target: 2 };

    const peaks = runs.flatMap(({ ours }) =>
      [...ours.stderr.matchAll(/^peak (\d+)$/gm)].map(([, kB]) => Number(kB)),
    );
    yield { name: 'peak memory of stats', value: (Math.max(...peaks) * 1024) / 1e6, unit: 'MB', target: 300 };

    const totals = asObject(asObject(parseJson(runs[0]?.theirs.stdout ?? '')).totals);
    const rows = (runs[0]?.ours.stdout ?? '')
      .trim()
      .split('\n')
      .map((line) => asObject(asObject(parseJson(line)).tokens));
    const difference = Object.entries(TOKEN_NAMES).reduce(
      (sum, [ours, theirs]) =>
        sum + Math.abs(rows.reduce((all, row) => all + asNumber(row[ours]), 0) - Number(totals[theirs])),
      0,
    );
    yield { name: "tokens that differ from ccusage's", value: difference, unit: 'tokens', target: 0 };

    const listings: Listing[] = [];
    while (listings.length < RUNS) listings.push(await timeListing(data, files));
    for (const row of ['first', 'last'] as const) {
      const value = median(listings.map((listing) => listing[row]));
      yield { name: `from the start of loopstep FOLDER, the ${row} row`, value, unit: 'ms' };
    }
  } finally {
    rmSync(root, { recursive: true });
  }
}
