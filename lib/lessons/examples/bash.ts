import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { editToolState } from '@/lib/conversation/tool-state';
import { textFiles } from '@/lib/tools/sandbox/file-system';
import { example } from './build';

const EDITOR = 'str_replace_based_edit_tool';
const SALES = 'plant,euros\nfern,12\nivy,7\nfern,24\norchid,24\nivy,14\n';
const SUM = `awk -F, 'NR > 1 { sum[$1] += $2 } END { for (plant in sum) print "- " plant ": " sum[plant] }'`;
const REPORT = '# Sales by plant\n- fern: 36\n- ivy: 21\n- orchid: 24';
const HEADING = { path: '/workspace/shop/report.md', insert_line: 0, insert_text: '# Sales by plant\n' };

export default function bash(title: string): Conversation {
  const conversation = example({
    title,
    prompt: 'Add up the sales in shop/sales.csv by plant, and write them to a report with a heading.',
    tools: [
      newTool({ type: 'bash_20250124', name: 'bash' }),
      newTool({ type: 'text_editor_20250728', name: EDITOR }),
    ],
    moves: [
      {
        calls: [
          { name: 'bash', input: { command: 'cd shop && head -3 sales.csv' }, includes: 'plant,euros' },
        ],
      },
      {
        say: 'The shell is still in that folder.',
        calls: [{ name: 'bash', input: { command: `${SUM} sales.csv | sort > report.md` } }],
      },
      { calls: [{ name: EDITOR, input: { command: 'insert', ...HEADING } }] },
      { calls: [{ name: 'bash', input: { command: 'cat report.md' }, returns: REPORT }] },
      { say: 'The totals are in shop/report.md. Ferns brought in 36 euros.' },
    ],
  });
  return editToolState(conversation, textFiles({ 'shop/sales.csv': SALES }));
}
