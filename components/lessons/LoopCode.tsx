import clsx from 'clsx';
import type { ReactNode } from 'react';
import { historyOf } from '@/lib/conversation/history';
import { nextStep, type NextStep } from '@/lib/loop/next-step';
import t from '@/lib/messages/en/lessons';
import { positionOf, useWorkbench } from '@/lib/store/workbench';

/** A real loop, in pieces, each with the kind of step that runs it. */
const PIECES: readonly (readonly [string, NextStep['kind']?])[] = [
  ['for (let n = 0; n < 20; n++) {'],
  [
    `  const { content, stop_reason } =
    await client.messages.create({
      model, max_tokens, tools, messages });
  messages.push({
    role: 'assistant', content });`,
    'send',
  ],
  ["  if (stop_reason === 'pause_turn') continue;"],
  ["  if (stop_reason !== 'tool_use') break;", 'ask-user'],
  [
    `  const results = [];
  for (const block of content) {
    if (block.type !== 'tool_use') continue;
    results.push({ type: 'tool_result',
      tool_use_id: block.id,
      content: await runTool(block) });
  }
  messages.push({
    role: 'user', content: results });`,
    'run-tools',
  ],
  ['}'],
];

export function LoopCode(): ReactNode {
  const current = useWorkbench((state) => {
    const head = historyOf(state.conversation).path[positionOf(state) - 1] ?? null;
    return nextStep(state.conversation, head).kind;
  });
  return (
    <figure
      dir="ltr"
      aria-label={t.loopCode}
      className="shrink-0 rounded-lg border bg-canvas py-2 font-mono text-[0.76em]/[1.5]"
    >
      {PIECES.map(([lines, kind]) => (
        <pre
          key={lines}
          aria-current={kind === current ? 'step' : undefined}
          className={clsx(
            'border-s-3 px-1.5 whitespace-pre-wrap',
            kind === current ? 'border-warn bg-warn/15' : 'border-transparent text-muted',
          )}
        >
          {lines}
        </pre>
      ))}
    </figure>
  );
}
