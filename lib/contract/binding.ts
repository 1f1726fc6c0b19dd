import { isThinking } from '@/lib/protocol/blocks';
import { asObject } from '@/lib/protocol/json';
import type { ModelFacts } from '@/lib/protocol/models';
import type { Setup } from '@/lib/conversation/setup';
import { changedFields } from '@/lib/conversation/setup-changes';
import type { CheckedRequest } from './request';
import type { Site } from './rounds';

// Newer models sign thinking together with all that came before it.

export function bindingOf({ model, params }: CheckedRequest): ModelFacts['binding'] {
  const { prefix_mismatch_behavior } = asObject(asObject(params.thinking).block_binding);
  return prefix_mismatch_behavior === 'drop_block' ? 'no' : (model?.binding ?? 'no');
}

/** Whether two set-ups put the same before the messages. Other parameters and cache markers do not count. */
export function samePreamble(left: Setup, right: Setup): boolean {
  return !changedFields(left, right, 'loosely').some((field) => field === 'tools' || field === 'system');
}

/** The thinking blocks from a place in the history onward. */
export function thinkingFrom({ rounds }: CheckedRequest, message: number, block = 0): Site[] {
  return rounds.flatMap(({ turnBlocks }) =>
    turnBlocks.filter(
      (site) => isThinking(site.block) && (site.owner.index - message || site.index - block) >= 0,
    ),
  );
}
