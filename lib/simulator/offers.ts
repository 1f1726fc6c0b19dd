import type { PlannedCall } from '@/lib/conversation/simulation';
import { isBlock } from '@/lib/protocol/blocks';
import { asList, asObject, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import type { Pairing } from '@/lib/protocol/pairing';
import { schemaMismatches } from '@/lib/protocol/schema';
import { familyOf, isCustomTool, kindOf, labelOf, type ToolFamily } from '@/lib/protocol/tools';

/** A tool that the simulator may call. */
export interface Offer {
  /** What it is called on screen: a toolset has no `name`. */
  readonly label: string;
  readonly definition: JsonObject;
  readonly family: ToolFamily | undefined;
  readonly isServer: boolean;
  /** Deferred, and not yet found by a tool search. */
  readonly isHidden: boolean;
  readonly takesDirectCalls: boolean;
  /** The version of code execution that may call it. */
  readonly codeCaller: string | undefined;
}

export function offersOf(tools: readonly Json[], pairing: Pairing): Offer[] {
  const definitions = tools.filter(isObject).filter((tool) => isCustomTool(tool) || familyOf(tool));
  const found = definitions.some((tool) => tool.defer_loading) ? referencedTools(pairing) : undefined;
  return definitions.map((definition) => {
    const callers = isList(definition.allowed_callers) ? definition.allowed_callers : ['direct'];
    return {
      label: labelOf(definition),
      definition,
      family: familyOf(definition),
      isServer: kindOf(definition) === 'server',
      isHidden: definition.defer_loading === true && !found?.has(definition.name),
      takesDirectCalls: callers.includes('direct'),
      codeCaller: callers.map(String).findLast((caller) => caller !== 'direct'),
    };
  });
}

function referencedTools({ entries }: Pairing): Set<Json | undefined> {
  const blocks = entries
    .flatMap((entry) => entry.results)
    .flatMap(({ block: { content } }) => asList(asObject(content).tool_references ?? content));
  return new Set(blocks.flatMap((block) => (isBlock(block, 'tool_reference') ? [block.tool_name] : [])));
}

export function offerFor(offers: readonly Offer[], { name, toolset }: PlannedCall): Offer | undefined {
  return (
    offers.find(({ label }) => label === (toolset ?? name)) ??
    offers.find(({ family }) => family === 'code_execution' && name.endsWith(family)) ??
    offers.find((offer) => offer.family === 'mcp_toolset' && mcpToolName(offer) === name)
  );
}

export function fitsSchema({ definition }: Offer, { input }: PlannedCall): boolean {
  return !schemaMismatches(definition.input_schema, input)?.length;
}

/** A remote server's tools are unknown unless the request lists or configures them. */
export function mcpToolName({ definition: { tools, configs } }: Offer): string {
  const known = [...asList(tools).map(labelOf), ...Object.keys(asObject(configs))];
  return known.find((name) => asObject(asObject(configs)[name]).enabled !== false) ?? 'search';
}
