import type { ReactNode } from 'react';
import { formatCount, formatDollars } from '@/components/ui/format';
import { runOf } from '@/lib/conversation/run';
import { totalsOf } from '@/lib/conversation/totals';
import t from '@/lib/messages/en/lessons';
import { useWorkbench } from '@/lib/store/workbench';

/** What each branch of the open conversation has cost so far. */
export function RoundTrips(): ReactNode {
  const { tree, branches } = useWorkbench((state) => state.conversation);
  const headings = [t.branch, t.requests, t.tokens, t.cost];
  return (
    <table className="w-full text-end text-[0.9em] tabular-nums [&_tr>*]:py-1 [&_tr>:first-child]:text-start">
      <caption className="caption-bottom pt-1 text-start text-[0.9em] text-muted">{t.estimated}</caption>
      <thead>
        <tr className="border-b text-muted">
          {headings.map((heading) => (
            <th key={heading} className="text-end font-medium">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {branches.map(({ name, deleted }, index) => {
          if (deleted) return null;
          const { iterations, inputTokens, outputTokens, dollars } = totalsOf(
            runOf({ tree, branches }, index),
          );
          return (
            <tr key={index} className="border-b">
              <th scope="row" className="font-medium">
                {name}
              </th>
              <td>{iterations}</td>
              <td>{formatCount(inputTokens + outputTokens)}</td>
              <td>{dollars === undefined ? '–' : formatDollars(dollars)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
