import t from '@/lib/messages/en/labels';
import type { ToolKind } from '@/lib/protocol/tools';

/** One colour for each place where a tool runs. `colour` sets `--kind`, for `text-(--kind)` and the like. */
export const TOOL_KINDS: Record<ToolKind, { colour: string }> = {
  'user-defined': {
    colour: '[--kind:var(--accent)]',
  },
  'anthropic-schema': {
    colour: '[--kind:var(--schema)]',
  },
  server: { colour: '[--kind:var(--server)]' },
};

export const toolKindLabel = (kind: ToolKind): string => t[`kind:${kind}`];

export const whoRuns = (kind: ToolKind): string => t[`who:${kind}`];
