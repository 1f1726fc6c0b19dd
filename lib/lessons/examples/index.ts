import type { Conversation } from '@/lib/conversation/conversation';
import t, { ENGLISH } from '@/lib/messages/en/examples';
import { firstExample } from './refund';

type ExampleId = keyof typeof t extends infer Key ? (Key extends `title:${infer Id}` ? Id : never) : never;

export interface Example {
  readonly id: ExampleId;
  readonly load: () => Promise<Conversation>;
}

/** Each example is a file whose default export builds it, given its title. */
function entry(id: ExampleId, file: () => Promise<{ default: (title: string) => Conversation }>): Example {
  // Examples are in English, so their own titles are too.
  return { id, load: async () => (await file()).default(ENGLISH[`title:${id}`]) };
}

export const exampleTitle = ({ id }: Example): string => t[`title:${id}`];

export const exampleSummary = ({ id }: Example): string => t[`about:${id}`];

/** Those whose first request is ready to be sent. */
export const RUNNABLE_EXAMPLES: readonly Example[] = [
  entry('refund', () => Promise.resolve({ default: firstExample })),
  entry('parallel', () => import('./parallel')),
  entry('server-tool', () => import('./server-tool')),
  entry('pause-turn', () => import('./pause-turn')),
  entry('mixed-turn', () => import('./mixed-turn')),
  entry('errors', () => import('./errors')),
  entry('programmatic', () => import('./programmatic')),
  entry('async', () => import('./async')),
  entry('cut-off', () => import('./cut-off')),
  entry('thinking', () => import('./thinking')),
  entry('memory', () => import('./memory')),
  entry('text-editor', () => import('./text-editor')),
  entry('bash', () => import('./bash')),
  entry('browser', () => import('./browser')),
  entry('computer', () => import('./computer')),
  entry('mcp', () => import('./mcp')),
];

export const EXAMPLES: readonly Example[] = RUNNABLE_EXAMPLES.toSpliced(
  1,
  0,
  entry('long-run', () => import('./long-run')),
);
