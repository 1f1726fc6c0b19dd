import type { Conversation } from '@/lib/conversation/conversation';
import { newTool } from '@/lib/conversation/setup';
import { definition, example, returning } from './build';

const EXPORT_REPORT = definition(
  'export_report',
  'Export the sales report for one month as a spreadsheet. Use it when the user wants the figures as a file. It takes a while, and returns a link and the number of rows.',
  { month: 'The name of the month' },
);

const REPORT = { url: 'https://example.com/reports/march.xlsx', rows: 4210 };

export default function asyncTool(title: string): Conversation {
  const reply = { kind: 'fixed', output: returning(REPORT), async: true } as const;
  return example({
    title,
    prompt: 'Export the sales report for March.',
    tools: [
      newTool(EXPORT_REPORT, { kind: 'rules', rules: [{ replies: [reply] }] }),
      newTool({ type: 'wait_20261101', name: 'wait' }),
    ],
    moves: [
      { calls: [{ name: 'export_report', input: { month: 'March' }, returns: REPORT }] },
      { say: `The March report is ready, with 4,210 rows: ${REPORT.url}` },
    ],
  });
}
