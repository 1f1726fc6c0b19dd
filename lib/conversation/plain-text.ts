import { blocksOf, contentBlocks, isFailedResult, partOf, typeOf } from '@/lib/protocol/blocks';
import { asObject, asString, isObject, stringifyJson, type Json } from '@/lib/protocol/json';
import { toolNameOf } from './block-filter';

/** What a block says, without the ids and signatures that differ from run to run. */
export function plainTextOf(block: Json): string {
  const { text, thinking, input, content, title } = asObject(block);
  if (typeof text === 'string') return text;
  const part = partOf(block);
  if (part.endsWith('call')) return `${toolNameOf(block)} ${stringifyJson(input)}`;
  if (part === 'content') return `[${typeOf(block)}] ${asString(thinking ?? title ?? content)}`.trimEnd();
  const output = isObject(content)
    ? stringifyJson(content)
    : contentBlocks(content).map(plainTextOf).join('\n');
  return `${isFailedResult(block) ? '[error]' : '[result]'} ${output}`;
}

export const plainMessage = (message: Json | undefined): string =>
  blocksOf(message).map(plainTextOf).join('\n');
