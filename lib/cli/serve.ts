import { once } from 'node:events';
import { startServer, type Service } from '@/lib/server/server';
import { apiKeyFromEnvironment, upstreamFrom } from './api-settings';
import { EXIT, parseFlags, wholeNumber, type ExitStatus } from './command';
import { openInputs } from './inputs';
import { print, tell } from './output';

const DEFAULT_PORT = '5667';

export default async function serve(args: string[]): Promise<ExitStatus> {
  const { values: flags, positionals } = parseFlags(args, {
    port: { type: 'string', default: DEFAULT_PORT },
    'no-open': { type: 'boolean' },
    upstream: { type: 'string' },
  });
  const port = wholeNumber('port', flags.port, 0, 65_535);
  const upstream = upstreamFrom(flags.upstream);
  const files = (await Promise.all(positionals.map(openInputs))).flat();
  const services: Service[] = [];

  const options = { port, upstream, apiKey: apiKeyFromEnvironment(), files, services };
  const server = await startServer(options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    tell(`Port ${port} is taken. If Loopstep is running already, use the URL that it printed.`);
    tell('--port N takes another, but your browser keeps saved conversations apart for each port.');
  });
  if (!server) return EXIT.failed;

  const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  const url = `${server.origin}/#token=${server.token}`;
  tell('Loopstep is running. Open this URL; Ctrl+C stops it.');
  print(url);
  if (!flags['no-open']) openInBrowser(url).catch(() => tell('No browser could be opened.'));

  await stopped;
  await server.close();
  return EXIT.fine;
}

async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url);
}
