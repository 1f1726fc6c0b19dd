import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { editToolState } from '@/lib/conversation/tool-state';
import { textFiles } from '@/lib/tools/sandbox/file-system';
import { example } from './build';

const path = '/memories/user.md';
const NOTES = '# The user\n- Lives in Lisbon\n- Vegetarian\n';

export default function memory(title: string): Conversation {
  const conversation = example({
    title,
    prompt: "I've moved to Oslo. Please remember that.",
    tools: [newTool({ type: 'memory_20250818', name: 'memory' })],
    moves: [
      {
        say: "I'll check what I have noted so far.",
        calls: [{ name: 'memory', input: { command: 'view', path: '/memories' }, includes: path }],
      },
      { calls: [{ name: 'memory', input: { command: 'view', path }, includes: 'Lisbon' }] },
      {
        say: 'My notes still say Lisbon.',
        calls: [
          {
            name: 'memory',
            input: { command: 'str_replace', path, old_str: 'Lisbon', new_str: 'Oslo' },
            includes: 'has been edited',
          },
        ],
      },
      { say: 'My notes now say that you live in Oslo.' },
    ],
  });
  return editToolState(conversation, textFiles({ [path]: NOTES }));
}
