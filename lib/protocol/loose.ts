import { blocksOf, contentBlocks, roleOf } from './blocks';
import { isList, isObject, sameJson, type Json } from './json';

/** The user names what lies under these, so there a null or a key called `caller` means something. */
const USER_DATA = new Set(['input', 'input_schema', 'input_examples', 'schema', 'configs', 'metadata']);

/** Clients move or drop these when they send a history back, without changing what the model reads. */
const INCIDENTAL_KEYS = new Set(['cache_control', 'caller']);

/** A block, tool or parameter without nulls, incidental keys and spelt-out defaults. The user's data stays as it is. */
export function essenceOfBlock(block: Json): Json {
  if (isList(block)) return block.map(essenceOfBlock);
  if (!isObject(block)) return block;
  const essence: Record<string, Json> = {};
  for (const key in block) {
    const value = block[key];
    if (value == null || INCIDENTAL_KEYS.has(key)) continue;
    if ((key === 'is_error' && value === false) || (key === 'citations' && sameJson(value, []))) continue;
    if (USER_DATA.has(key)) essence[key] = value;
    else if (key === 'content' && typeof value === 'string' && block.type === 'tool_result') {
      essence[key] = contentBlocks(value);
    } else essence[key] = essenceOfBlock(value);
  }
  return essence;
}

export function essenceOfMessage(message: Json): Json {
  return { role: roleOf(message), content: blocksOf(message).map(essenceOfBlock) };
}

/** Whether two messages say the same to the model, however a client spelt them. */
export function sameMessage(left: Json, right: Json): boolean {
  return left === right || sameJson(essenceOfMessage(left), essenceOfMessage(right));
}
