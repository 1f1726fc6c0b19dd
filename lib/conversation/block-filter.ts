import { blocksOf, isFailedResult, typeOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, type Json } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';

/** Every field that is set must hold. */
export interface BlockFilter {
  /** Calls to this tool, and their results. */
  readonly tool?: string;
  /** Blocks of this type, and results that hold one. */
  readonly type?: string;
  readonly failed?: boolean;
}

export const isFiltering = ({ tool, type, failed }: BlockFilter): boolean => Boolean(tool || type || failed);

/** With its toolset or MCP server, since members of two may share a name. */
export function toolNameOf(call: Json | undefined): string {
  const { name, toolset_name, server_name } = asObject(call);
  const [group, member] = [asString(toolset_name ?? server_name), asString(name)];
  return group && member ? `${group}.${member}` : group || member;
}

/** The tool that a message's block calls or answers. Empty for any other block. */
export function toolNameAt({ calls, results }: PairedMessage, block: number): string {
  const isHere = ({ index }: { index: number }): boolean => index === block;
  return toolNameOf((calls.find(isHere) ?? results.find(isHere)?.call)?.block);
}

export const typesIn = (block: Json): string[] => [block, ...asList(asObject(block).content)].map(typeOf);

/** The indexes of a message's blocks that pass. */
export function blocksPassing({ tool, type, failed }: BlockFilter, entry: PairedMessage): number[] {
  const passing: number[] = [];
  blocksOf(entry.message).forEach((block, index) => {
    if (failed && !isFailedResult(block)) return;
    if (type && !typesIn(block).includes(type)) return;
    if (!tool || toolNameAt(entry, index) === tool) passing.push(index);
  });
  return passing;
}

/** A failed request belongs to no tool and is no block. */
export const passesAttempts = ({ tool, type }: BlockFilter): boolean => !tool && !type;
