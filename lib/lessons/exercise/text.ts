// Writes an exercise as a lesson's file.
import { withSetup, type Conversation } from '@/lib/conversation/conversation';
import { historyOf } from '@/lib/conversation/history';
import { toolFor } from '@/lib/conversation/setup';
import { rowAt } from '@/lib/conversation/tree';
import type { Json } from '@/lib/protocol/json';
import { toYaml } from '@/lib/suites/edit';
import { writtenSetupOf } from '@/lib/suites/propose';
import { LESSON_VERSION, type LessonFile, type WrittenStep } from '../file';
import { readLesson } from '../read';

/** A step with its words. `at` is the last message that it is about. */
export interface Draft {
  readonly at: number;
  readonly step: WrittenStep;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export type Header = Omit<LessonFile, 'steps'>;

/** Quotes a text that the lesson's reader would take for a step's heading, its divider or the start of code. */
export function contained(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/);
  const isPlain = !lines.some((line) => /^\s*(##\s|---|```|~~~)/.test(line));
  return lines.map((line) => (isPlain ? line : `> ${line}`)).join('\n');
}

/** The first step's opening is written as the lesson's own, where no other step would inherit it. */
export function textOfLesson(header: Header, drafts: readonly Draft[]): string {
  const steps = drafts.map(({ step }) => step);
  const { prompt, messages, mocks, script, ...first } = rowAt(steps, 0);
  const isOnlyOpening = steps.slice(1).every((step) => (step.prompt ?? step.messages) === undefined);
  const file = isOnlyOpening
    ? { ...header, mocks, messages, prompt, script, steps: steps.with(0, first) }
    : { ...header, steps };
  const body = drafts.flatMap(({ step, before, after }) => [
    `## ${step.name}`,
    ...before,
    ...(after.length > 0 ? ['---', ...after] : []),
  ]);
  return `---\n${toYaml(file as unknown as Json)}---\n\n${body.join('\n\n')}\n`;
}

/** A set-up that no lesson may have, such as two tools of one name, is left out. */
export function headerOf(conversation: Conversation): Header {
  // A tool may have been switched off since it was called.
  const calls = historyOf(conversation).pairing.entries.flatMap((entry) => entry.calls);
  const withCalledTools = withSetup(conversation, (setup) => {
    const called = new Set(calls.map(({ block }) => toolFor(setup, block)));
    return {
      ...setup,
      tools: setup.tools.map((tool) => (called.has(tool) ? { ...tool, enabled: true } : tool)),
    };
  });
  const { request, betas, tools } = writtenSetupOf(withCalledTools);
  const bare = { version: LESSON_VERSION, title: conversation.title.trim() || 'An exercise' } as const;
  const header = { ...bare, request, betas, tools: tools.length > 0 ? tools : undefined };
  const step = { name: 'Any', choices: [{ label: 'Yes', right: true }, { label: 'No' }] };
  try {
    readLesson(textOfLesson(header, [{ at: 0, step, before: ['Any'], after: [] }]));
    return header;
  } catch {
    return bare;
  }
}
