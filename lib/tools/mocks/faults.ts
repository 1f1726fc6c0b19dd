import { newId } from '@/lib/conversation/id';
import type { MockReply, MockRule, ResultSourceConfig } from '@/lib/conversation/result-source';
import type { ToolEntry } from '@/lib/conversation/setup';
import { resultSourceKindOf } from '../kinds';
import { rulesOf, withRules } from './rules';

const failure = (content: string): MockReply => ({ kind: 'fixed', output: { content, isError: true } });
const UNAVAILABLE = failure('503 Service Unavailable. Try again.');

export const FAULTS = {
  error: [failure('500 Internal Server Error')],
  twice: [UNAVAILABLE, UNAVAILABLE],
  timeout: [{ ...failure('Timed out after 3 s.'), delayMs: 3000 }],
  empty: [{ kind: 'fixed', output: { content: '' } }],
  oversized: [{ kind: 'oversized', characters: 200_000 }],
} satisfies Record<string, MockReply[]>;

/** Puts a fault ahead of the rules. It hits the next call or calls, and then the rules or the sandbox answer as before. */
export function withFault(tool: ToolEntry, replies: readonly MockReply[]): ResultSourceConfig {
  const fault: MockRule = { id: newId(), replies, afterLast: 'next-rule' };
  const wasSandboxed = resultSourceKindOf(tool) === 'sandbox';
  return { ...withRules(tool, [fault, ...rulesOf(tool)]), ...(wasSandboxed && { otherwise: 'sandbox' }) };
}
