import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { definition, example } from './build';

const GET_SUM = definition(
  'get-sum',
  'Add two numbers. Use it whenever a sum must be exact. Returns a sentence that holds the sum.',
  {
    a: { type: 'number', description: 'The first number' },
    b: { type: 'number', description: 'The second number' },
  },
);

/** Its tool is one of @modelcontextprotocol/server-everything's. Without that server, the user answers. */
export default function mcp(title: string): Conversation {
  return example({
    title,
    prompt: 'What is 1250 plus 384?',
    tools: [newTool(GET_SUM, { kind: 'mcp', mcp: { server: 'everything', tool: 'get-sum' } })],
    moves: [
      { calls: [{ name: 'get-sum', input: { a: 1250, b: 384 }, includes: '1634' }] },
      { say: '1250 plus 384 is 1634.' },
    ],
  });
}
