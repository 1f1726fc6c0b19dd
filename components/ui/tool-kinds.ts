import type { ToolKind } from '@/lib/protocol/tools';

/** One colour for each place where a tool runs. `colour` sets `--kind`, for `text-(--kind)` and the like. */
export const TOOL_KINDS: Record<ToolKind, { label: string; who: string; colour: string }> = {
  'user-defined': {
    label: 'User-defined',
    who: 'you write the schema, you run it',
    colour: '[--kind:var(--accent)]',
  },
  'anthropic-schema': {
    label: 'Anthropic-schema',
    who: 'trained-in schema, you run it',
    colour: '[--kind:var(--schema)]',
  },
  server: { label: 'Server', who: 'Anthropic runs it', colour: '[--kind:var(--server)]' },
};
