import type { Conversation } from '@/lib/conversation/conversation';
import { firstExample } from './refund';

export interface Example {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  load(): Promise<Conversation>;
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

export const EXAMPLES: readonly Example[] = [
  entry('refund', 'Refund a late order', 'One mocked tool, one that you answer, and a web search.', () =>
    Promise.resolve({ default: firstExample }),
  ),
];
