import type { MockReply } from '@/lib/conversation/result-source';
import t from '@/lib/messages/en/mocks';
import { textOf } from '@/lib/protocol/blocks';
import { stringifyJson, textOrJson, tryParseJson, type Json } from '@/lib/protocol/json';
import { inferSchema, withFloatsKept } from '@/lib/authoring/infer-schema';
import { parametersOf } from './Conditions';

export const replyKinds = (): Record<MockReply['kind'], string> => ({
  fixed: t.fixedResult,
  template: t.template,
  fake: t.fakeData,
  function: 'JavaScript',
  oversized: t.oversized,
});

export const BLANK_REPLY: MockReply = { kind: 'fixed', output: { content: '' } };

const SCHEMA = {
  type: 'object',
  properties: { id: { type: 'string', format: 'uuid' }, status: { enum: ['open', 'closed'] } },
};

const CODE = `/** @type {Respond} */
function respond(input, state) {
  state.calls ??= 0;
  const calls = ++state.calls;
  return { input, calls };
}`;

/** A reply of another kind that works at once, and carries over the text and `is_error` of the one before where it can. */
export function replyAs(kind: MockReply['kind'], before: MockReply, definition: Json): MockReply {
  const { delayMs, async } = before;
  const content = before.kind === 'fixed' ? textOf(before.output.content) : '';
  const isError =
    before.kind === 'fixed' ? before.output.isError : before.kind === 'template' ? before.isError : undefined;
  const text = before.kind === 'template' ? before.text : content;
  switch (kind) {
    case 'fixed':
      return { kind, delayMs, async, output: { content: text, isError } };
    case 'template': {
      const echo = Object.fromEntries(parametersOf(definition).map((name) => [name, `{{${name}}}`]));
      return { kind, delayMs, async, isError, text: text || textOrJson(echo, 2) };
    }
    case 'fake': {
      const example = tryParseJson(withFloatsKept(content));
      return {
        kind,
        delayMs,
        async,
        seed: 1,
        schema: stringifyJson(example ? inferSchema([example]) : SCHEMA, 2),
      };
    }
    case 'function':
      return { kind, delayMs, async, code: CODE };
    case 'oversized':
      return { kind, delayMs, async, characters: 200_000 };
  }
}
