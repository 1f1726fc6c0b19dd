import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { editToolState } from '@/lib/conversation/tool-state';
import { textFiles } from '@/lib/tools/sandbox/file-system';
import { example } from './build';

const name = 'str_replace_based_edit_tool';
const path = '/workspace/mean.py';
const SOURCE = 'def mean(values):\n    total = sum(values)\n    return total / (len(values) - 1)\n';
const FIX = { old_str: '(len(values) - 1)', new_str: 'len(values)' };

export default function textEditor(title: string): Conversation {
  const conversation = example({
    title,
    prompt: `The function in ${path} gives a mean that is too high. Fix it.`,
    tools: [newTool({ type: 'text_editor_20250728', name })],
    moves: [
      {
        calls: [{ name, input: { command: 'view', path }, includes: `total / ${FIX.old_str}` }],
      },
      {
        say: 'It divides by one less than the number of values.',
        calls: [{ name, input: { command: 'str_replace', path, ...FIX }, includes: 'has been edited' }],
      },
      { say: 'Fixed: `mean` now divides by the number of values.' },
    ],
  });
  return editToolState(conversation, textFiles({ [path]: SOURCE }));
}
