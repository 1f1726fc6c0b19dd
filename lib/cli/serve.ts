import { once } from 'node:events';
import { normalize, resolve } from 'node:path';
import { ATTACH_MODES, OWN_TOOLS, SIMULATOR_WARNING, toolNamesIn } from '@/lib/local-api/attach';
import { totalRevision } from '@/lib/local-api/remote-tools';
import { attachService } from '@/lib/server/attach/service';
import { LOOPBACK_HOST } from '@/lib/server/guards';
import { browserService } from '@/lib/server/browser/service';
import { lessonService } from '@/lib/server/lessons';
import { startServer, type Service } from '@/lib/server/server';
import { suiteService } from '@/lib/server/suites';
import { summaryService } from '@/lib/server/summaries';
import { toolServersService } from '@/lib/server/tool-servers/service';
import { isSuite } from '@/lib/suites/detect';
import { apiAccessFrom } from './api-settings';
import { EXIT, oneOf, parseFlags, UsageError, wholeNumber, type ExitStatus } from './command';
import { diskWith } from './disk';
import { filesOfRuns, openFiles, reopenable } from './inputs';
import { print, tell } from './output';
import { moduleToolsIn, openToolServers, OWN_TOOL_FLAGS } from './own-tools';
import { toolsBeside } from './suite-tools';

const DEFAULT_PORT = '5667';

export default async function serve(args: string[]): Promise<ExitStatus> {
  const { values: flags, positionals } = parseFlags(args, {
    port: { type: 'string', default: DEFAULT_PORT },
    'no-open': { type: 'boolean' },
    upstream: { type: 'string' },
    attach: { type: 'string' },
    'allow-tools': { type: 'string', default: OWN_TOOLS },
    tools: { type: 'string', multiple: true, default: [] },
    lessons: { type: 'string', multiple: true, default: [] },
    ...OWN_TOOL_FLAGS,
  });
  const port = wholeNumber('port', flags.port, 0, 65_535);
  const access = apiAccessFrom(flags.upstream);
  const { upstream } = access;
  refuseSelfAsUpstream(upstream, port);
  const mode = flags.attach === undefined ? 'off' : oneOf('attach', flags.attach, ATTACH_MODES);
  const allowedTools = toolNamesIn(flags['allow-tools']);
  const paths = positionals.map(normalize);
  const unopened: string[] = [];
  const inputs = await openFiles(await filesOfRuns(paths), paths, (why) => unopened.push(why));
  for (const why of unopened) tell(why);
  // A suite may name code to run, so one that only lies in a named folder does not count as named.
  const named = inputs.filter(({ name }) => name !== '-' && paths.includes(name));
  const verdicts = await Promise.all(named.map(isSuite));
  const suites = named.filter((_input, index) => verdicts[index]);
  const files = inputs.filter((input) => !suites.includes(input)).map(reopenable);
  const lessons = flags.lessons.map(normalize);
  const readLessons =
    lessons.length > 0 ? await (await import('./lessons')).followLessons(lessons) : () => Promise.resolve([]);
  const toolServers = await openToolServers(flags, { watch: true });
  const modules = flags.tools.map((path) => toolServers.addModule(path));
  const services: Service[] = [
    attachService(upstream, { mode, allowedTools, hold: false }),
    browserService(),
    lessonService(readLessons),
    summaryService(diskWith(files.filter(({ isPipe }) => !isPipe).map(({ name }) => name))),
    toolServersService(toolServers),
    suiteService(
      suites.map(({ name }) => resolve(name)),
      (suite) => toolsBeside(suite, moduleToolsIn(toolServers)),
      () => totalRevision(toolServers.all),
    ),
  ];

  const options = { ...access, port, files, unopened, services };
  const server = await startServer(options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    tell(`Port ${port} is taken. If Loopstep is running already, use the URL that it printed.`);
    tell('--port N takes another, but your browser keeps saved conversations apart for each port.');
  });
  if (!server) return EXIT.failed;

  const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  const page = lessons.length > 0 && paths.length === 0 ? '/learn/' : '/';
  const url = `${server.origin}${page}#token=${server.token}`;
  tell('Loopstep is running. Open this URL; Ctrl+C stops it.');
  print(url);
  if (mode !== 'off') tell(`To attach a program, run it with ANTHROPIC_BASE_URL=${server.origin}`);
  if (mode === 'simulator') tell(`${SIMULATOR_WARNING} --allow-tools NAMES limits them.`);
  for (const name of modules) void toolServers.named(name)?.list();
  if (!flags['no-open']) openInBrowser(url).catch(() => tell('No browser could be opened.'));

  await stopped;
  await server.close();
  return EXIT.fine;
}

/** Easily done, by starting Loopstep from the shell that was set up for an attached program. */
function refuseSelfAsUpstream(upstream: string, port: number): void {
  const url = new URL(upstream);
  if (!LOOPBACK_HOST.test(url.host) || url.port !== String(port)) return;
  throw new UsageError(
    `The upstream, ${upstream}, is Loopstep itself. Unset ANTHROPIC_BASE_URL, or give --upstream.`,
  );
}

async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url);
}
