import t from '@/lib/messages/en/tools';
import { asObject, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { BUILT_IN_TOOLS, type BuiltInType, type ToolFamily } from '@/lib/protocol/tools';
import { optionsOf } from './options';

export const describeFamily = (family: ToolFamily): string => t[`family:${family}`];

/** The fields that a definition cannot do without, with values to start from. */
const REQUIRED_OPTIONS: Partial<Record<ToolFamily, JsonObject>> = {
  computer: { display_width_px: 1024, display_height_px: 768 },
  advisor: { model: 'claude-opus-5-6' },
  mcp_toolset: { mcp_server_name: 'server' },
};

export const BUILT_IN_TYPES = Object.keys(BUILT_IN_TOOLS) as BuiltInType[];

/** Newest first. */
export const versionsOf = (family: ToolFamily): BuiltInType[] =>
  BUILT_IN_TYPES.filter((type) => BUILT_IN_TOOLS[type].family === family);

export function builtInDefinition(type: BuiltInType): JsonObject {
  const { name, family } = BUILT_IN_TOOLS[type];
  return withFields({ type }, { name, ...REQUIRED_OPTIONS[family] });
}

/** The same tool at another version, and the options that had to go because that version lacks them. */
export function withVersion(definition: Json, type: BuiltInType): { changed: JsonObject; dropped: string[] } {
  const [before, after] = [optionsOf(definition), optionsOf({ type })];
  const fields = asObject(definition);
  const dropped = Object.keys(before).filter((key) => key in fields && !(key in after));
  const removals = Object.fromEntries(dropped.map((key) => [key, undefined]));
  return { changed: withFields(fields, { type, name: BUILT_IN_TOOLS[type].name, ...removals }), dropped };
}
