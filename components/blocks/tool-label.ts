import { toolNameOf } from '@/lib/conversation/block-filter';
import { toolFor, type Setup } from '@/lib/conversation/setup';
import { partOf } from '@/lib/protocol/blocks';
import { asObject, type Json } from '@/lib/protocol/json';
import { kindOf, type ToolKind } from '@/lib/protocol/tools';

export interface ToolLabel {
  readonly name: string;
  readonly kind: ToolKind;
}

/** How to label a call. A trace may lack the definition, so the block itself is asked first. */
export function toolLabelOf(setup: Setup, call: Json): ToolLabel {
  const { toolset_name } = asObject(call);
  const fullName = toolNameOf(call);
  if (partOf(call).startsWith('server')) return { name: fullName, kind: 'server' };
  return {
    name: fullName,
    kind: toolset_name ? 'anthropic-schema' : kindOf(toolFor(setup, call)?.definition),
  };
}
