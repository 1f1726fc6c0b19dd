import type { Conversation } from '@/lib/conversation/conversation';
import { firstExample } from './refund';

export interface Example {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly load: () => Promise<Conversation>;
}

/** Each example is a file whose default export builds it, given its title. */
function entry(
  id: string,
  title: string,
  summary: string,
  file: () => Promise<{ default: (title: string) => Conversation }>,
): Example {
  return { id, title, summary, load: async () => (await file()).default(title) };
}

/** Those whose first request is ready to be sent. */
export const RUNNABLE_EXAMPLES: readonly Example[] = [
  entry('refund', 'Refund a late order', 'One mocked tool, one that you answer, and a web search.', () =>
    Promise.resolve({ default: firstExample }),
  ),
  entry(
    'parallel',
    'Parallel calls',
    'Three calls in one response, answered in one message.',
    () => import('./parallel'),
  ),
  entry(
    'server-tool',
    'A server tool',
    'The API runs a web search itself, within one response.',
    () => import('./server-tool'),
  ),
  entry(
    'pause-turn',
    'A paused turn',
    "The server's loop stops with pause_turn, and you send it back. Live, that takes ten rounds.",
    () => import('./pause-turn'),
  ),
  entry(
    'mixed-turn',
    'A mixed turn',
    'A client call holds up a server call in the same turn.',
    () => import('./mixed-turn'),
  ),
  entry(
    'errors',
    'Errors and recovery',
    'A timeout, then an error that says what to send instead.',
    () => import('./errors'),
  ),
  entry(
    'programmatic',
    'Programmatic calls',
    'Code in a container calls your tool.',
    () => import('./programmatic'),
  ),
  entry(
    'async',
    'An async tool and wait',
    'A result with status running, and the real one later.',
    () => import('./async'),
  ),
  entry(
    'cut-off',
    'A call cut off by max_tokens',
    'Half a call, which must never be run.',
    () => import('./cut-off'),
  ),
  entry(
    'thinking',
    'Thinking with prompt caching',
    'Thinking between calls, and cache reads in the usage.',
    () => import('./thinking'),
  ),
  entry(
    'memory',
    'Memory',
    'Notes under /memories, read and then brought up to date.',
    () => import('./memory'),
  ),
  entry(
    'text-editor',
    'The text editor',
    'A bug fixed in a file of the sandbox.',
    () => import('./text-editor'),
  ),
  entry('bash', 'Bash', 'A shell and the editor on the same files.', () => import('./bash')),
  entry(
    'browser',
    'The browser toolset',
    'A form filled in and sent, in a real Chromium.',
    () => import('./browser'),
  ),
  entry(
    'computer',
    'The computer toolset',
    'Screenshots, scrolls and clicks in a browser window.',
    () => import('./computer'),
  ),
  entry('mcp', 'A tool from an MCP server', 'A call that waits for your approval.', () => import('./mcp')),
];

export const EXAMPLES: readonly Example[] = RUNNABLE_EXAMPLES.toSpliced(
  1,
  0,
  entry(
    'long-run',
    'A long run to profile (made up)',
    'A coding session with sub-agents, a cache miss, a circle and a compaction.',
    () => import('./long-run'),
  ),
);
