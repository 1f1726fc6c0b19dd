import { messageOf } from '@/lib/protocol/failure';
import { version } from '@/package.json';
import { EXIT, UsageError, type Command, type ExitStatus } from './command';
import { print, tell, watchOutput } from './output';
import { givePricesFromEnvironment } from './prices';

interface Entry {
  readonly usage: string;
  readonly summary: string;
  /** Lazy, so that no command waits for another's code. */
  load(): Promise<{ default: Command }>;
}

const SERVE: Entry = {
  usage:
    '[FILE...] [--port N] [--no-open] [--upstream URL] [--lessons FOLDER] [--tools MODULE] [--mcp CONFIG] [--tool-timeout S] [--attach simulator|api] [--allow-tools NAMES]',
  summary: 'Serve the workbench on this machine, with FILE open in it.',
  load: () => import('./serve'),
};

const COMMANDS = new Map<string, Entry>([
  [
    'check',
    {
      usage: 'check FILE... [--json] [--summary] [--level error|warning|advice] [--as request]',
      summary: 'Say what the API would refuse in each FILE, where, and why.',
      load: () => import('./check'),
    },
  ],
  [
    'stats',
    {
      usage: 'stats FILE... [--json]',
      summary:
        'Say where the time, tokens and money went: a profile of one conversation, or a table of many.',
      load: () => import('./stats'),
    },
  ],
  [
    'fix',
    {
      usage: 'fix FILE [--as request] [--to request|claude-code] [--in-place]',
      summary:
        'Mend the errors in FILE and list each change. Prints a request body, or a Claude Code transcript to resume.',
      load: () => import('./fix'),
    },
  ],
  [
    'convert',
    {
      usage:
        'convert FILE... --to html|loopstep|request|typescript|python|curl [--redact keys|emails|paths|images|TEXT|/PATTERN/]... [--all-branches]',
      summary:
        'Print each conversation in FILE as a page to share, a Loopstep file, a request body or code. A page, and whatever is redacted, holds only the current run and no keys.',
      load: () => import('./convert'),
    },
  ],
  [
    'run',
    {
      usage:
        'run FILE [--source simulator|api] [--max-iterations N] [--restart] [--as-is] [--tools MODULE] [--mcp CONFIG] [--tool-timeout S]',
      summary:
        'Run the loop from where FILE stands, with its mocks or your tools, and print the result as a request body.',
      load: () => import('./run'),
    },
  ],
  [
    'test',
    {
      usage:
        'test FILE... [--source api|simulator|replay] [--record] [--runs N] [--variant NAME] [--case TEXT] [--concurrency N] [--max-usd N] [--allow-unbounded] [--mcp CONFIG] [--tool-timeout S] [--json] [--junit FILE] [--schema]',
      summary:
        'Run the suite in each FILE, judge its runs and compare its variants. Of a lesson, play the solutions.',
      load: () => import('./test'),
    },
  ],
  [
    'record',
    {
      usage: 'record FILE [--source api|simulator] [--upstream URL] [--allow-tools NAMES] -- COMMAND...',
      summary: 'Run COMMAND, and record in FILE what it asks of the API. Ends with its status.',
      load: () => import('./record'),
    },
  ],
  [
    'replay',
    {
      usage: 'replay FILE [--vary PLACE]... [--vary-text PATTERN]... -- COMMAND...',
      summary:
        'Run COMMAND against the recording in FILE, with no key or network. A request that is not in it fails.',
      load: () => import('./replay'),
    },
  ],
]);

const help = (entries: readonly Entry[]): string =>
  [
    "Loopstep: a visual playground and debugger for Claude's tool use.",
    ...entries.map(({ usage, summary }) => `loopstep ${usage}\n    ${summary}`),
    'FILE may be - for standard input.\n' +
      'Exit status: 0 fine, 1 contract errors or a failed run, 2 unreadable input or wrong usage.',
  ].join('\n\n');

async function main(args: string[]): Promise<ExitStatus> {
  const named = COMMANDS.get(args[0] ?? '');
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (own.includes('--help') || own.includes('-h')) {
    print(help(named ? [named] : [SERVE, ...COMMANDS.values()]));
    return EXIT.fine;
  }
  if (args[0] === '--version') {
    print(version);
    return EXIT.fine;
  }
  const entry = named ?? SERVE;
  try {
    givePricesFromEnvironment();
    const { default: command } = await entry.load();
    return await command(named ? args.slice(1) : args);
  } catch (error) {
    tell(`loopstep: ${messageOf(error)}`);
    if (error instanceof UsageError) tell(`Usage: loopstep ${entry.usage}`);
    return EXIT.unusable;
  }
}

watchOutput();
process.exitCode = await main(process.argv.slice(2));
