import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assembleResponses, parseSse } from '@/lib/protocol/stream';
import { eventsOf, writeEvent } from './sse';

test('whatever is written as a stream assembles to itself', () => {
  const text = fc.string({ unit: 'binary', maxLength: 80 });
  const block = fc.oneof(
    fc.record({ type: fc.constant('text'), text }),
    fc.record({ type: fc.constant('text'), text, citations: fc.constant([{ cited_text: 'a' }]) }),
    fc.record({ type: fc.constant('thinking'), thinking: text, signature: fc.constant('s') }),
    fc.record({ type: fc.constant('tool_use'), input: fc.record({ text, id: fc.constant(2n ** 60n) }) }),
    fc.record({ type: fc.constant('hologram'), text }),
  );
  fc.assert(
    fc.property(fc.array(block), (content) => {
      const response = { content, stop_reason: 'end_turn', stop_sequence: null, usage: { output_tokens: 7 } };
      const sse = eventsOf(response).map(writeEvent).join('');
      expect(assembleResponses(parseSse(sse))).toEqual([{ response, fragments: {}, complete: true }]);
    }),
    { seed: 1 },
  );
});
