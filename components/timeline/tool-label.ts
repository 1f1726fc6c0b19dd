import { toolFor, type Setup } from '@/lib/conversation/setup';
import { partOf } from '@/lib/protocol/blocks';
import { asObject, asString, type Json } from '@/lib/protocol/json';
import { kindOf, type ToolKind } from '@/lib/protocol/tools';

export interface ToolLabel {
  readonly name: string;
  readonly kind: ToolKind;
}

/** How to label a call. A trace may lack the definition, so the block itself is asked first. */
export function toolLabelOf(setup: Setup, call: Json): ToolLabel {
  const { name, toolset_name, server_name } = asObject(call);
  const fullName = [toolset_name ?? server_name, name].map(asString).filter(Boolean).join('.');
  if (partOf(call).startsWith('server')) return { name: fullName, kind: 'server' };
  return {
    name: fullName,
    kind: toolset_name ? 'anthropic-schema' : kindOf(toolFor(setup, call)?.definition),
  };
}
