import type { PlannedCall } from '@/lib/conversation/simulation';
import type { JsonObject } from '@/lib/protocol/json';
import type { ToolsetName } from '@/lib/protocol/tools';

export function memberCalls(toolset: ToolsetName): (name: string, input?: JsonObject) => PlannedCall {
  return (name, input = {}) => ({ toolset, name, input });
}
