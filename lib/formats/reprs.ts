import { asList, asObject, isList, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import type { InputFile } from './importer';
import { attempt, CodeError } from './pasted/language';

const BLOCK_REPR = /^[A-Z](?=\w*Block)\w*(?:\[\w+\])?\(\w+=/;

const isRepr = (block: Json): block is string => typeof block === 'string' && BLOCK_REPR.test(block);
const holdsReprs = (message: Json): boolean => asList(asObject(message).content).some(isRepr);

/**
 * Python's `json.dumps(…, default=str)` writes each of the SDK's blocks as a string, `"ToolUseBlock(id=…)"`.
 * Reads those in a body or a list of messages. Anything else is returned as it is.
 */
export async function withReprsRead<Value extends Json | undefined>(
  value: Value,
  { note }: InputFile,
): Promise<Value | JsonObject | Json[]> {
  const messages = isList(value) ? value : asList(asObject(value).messages);
  if (!messages.some(holdsReprs)) return value;
  const { python } = await import('./pasted/python');
  note('Read the blocks that Python had written as strings, such as `"TextBlock(…)"`.');
  const blockOf = (block: Json): Json => {
    const parsed = isRepr(block) ? attempt(() => python.literal(block)) : block;
    return parsed instanceof CodeError ? block : parsed;
  };
  const read = messages.map((message) =>
    isObject(message) && holdsReprs(message)
      ? { ...message, content: asList(message.content).map(blockOf) }
      : message,
  );
  return isList(value) ? read : { ...asObject(value), messages: read };
}
