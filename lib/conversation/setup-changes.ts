import { contentBlocks } from '@/lib/protocol/blocks';
import { asObject, sameJson, type JsonObject } from '@/lib/protocol/json';
import { essenceOfBlock } from '@/lib/protocol/loose';
import { requestBody, type Setup } from './setup';

/** The loop supplies these where a set-up or a trace has none. */
const SUPPLIED = new Set([
  'model',
  'max_tokens',
  'stream',
  'container',
  'resumption',
  'anthropic-beta',
  'anthropic-version',
]);

/** What a set-up puts into a request, by the name of the parameter or header. */
export function fieldsOf(setup: Setup): JsonObject {
  const { messages, tools, ...params } = requestBody(setup, []);
  return { ...params, tools: tools ?? [], 'anthropic-beta': setup.betas, 'anthropic-version': setup.version };
}

function essenceOf(setup: Setup): JsonObject {
  const system = contentBlocks(setup.params.system || undefined);
  return asObject(essenceOfBlock({ ...fieldsOf(setup), system, 'anthropic-beta': setup.betas?.toSorted() }));
}

/**
 * The `fieldsOf` in which two set-ups differ. Key order never counts. `loosely` also passes over what does not change
 * the model's answer: nulls, cache markers, and whether the system prompt is a string or a block.
 */
export function changedFields(left: Setup, right: Setup, how: 'exactly' | 'loosely'): string[] {
  if (left === right) return [];
  const read = how === 'exactly' ? fieldsOf : essenceOf;
  const [before, after] = [read(left), read(right)];
  return Object.keys({ ...before, ...after }).filter((name) => !sameJson(before[name], after[name]));
}

/** Whether a request sent from this set-up may hold a field that the set-up does not. */
export const isLeftToLoop = (setup: Setup, field: string): boolean =>
  SUPPLIED.has(field) && fieldsOf(setup)[field] == null;
