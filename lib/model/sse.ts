import { isBlock, partOf } from '@/lib/protocol/blocks';
import { asList, asObject, asString, isObject, stringifyJson } from '@/lib/protocol/json';
import type { Json, JsonObject } from '@/lib/protocol/json';

/** By block index, the text to stream in place of a call's input. */
export type Fragments = Readonly<Record<number, string>>;

const SHORTEST_PIECE = 16;
const MOST_PIECES = 40;
const NOT_YET = { content: [], stop_reason: null, stop_sequence: null };

/** The events that the API would stream for this response. */
export function eventsOf(response: JsonObject, fragments: Fragments = {}): JsonObject[] {
  const { content, stop_reason, stop_sequence, stop_details, container, usage } = response;
  const usageSoFar = isObject(usage) ? { ...usage, output_tokens: 0 } : undefined;
  return [
    {
      type: 'message_start',
      message: { ...response, ...NOT_YET, usage: usageSoFar },
    },
    ...asList(content).flatMap((block, index) => {
      const [start, deltas] = split(asObject(block), fragments[index]);
      return [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason, stop_sequence, stop_details, container }, usage },
    { type: 'message_stop' },
  ];
}

export const writeEvent = (event: JsonObject): string =>
  `event: ${asString(event.type)}\ndata: ${stringifyJson(event)}\n\n`;

/** A block as it starts, and the deltas that complete it. */
function split(block: JsonObject, fragment: string | undefined): [JsonObject, Json[]] {
  if (partOf(block).endsWith('call') && isObject(block.input)) {
    const json = fragment ?? stringifyJson(block.input);
    return [{ ...block, input: {} }, deltasOf('input_json_delta', 'partial_json', json)];
  }
  if (isBlock(block, 'text') && typeof block.text === 'string') {
    const citations = asList(block.citations).map((citation) => ({ type: 'citations_delta', citation }));
    return [
      { ...block, text: '', ...(citations.length > 0 && { citations: [] }) },
      [...citations, ...deltasOf('text_delta', 'text', block.text)],
    ];
  }
  if (isBlock(block, 'thinking') && typeof block.thinking === 'string' && block.signature) {
    const signature = { type: 'signature_delta', signature: block.signature };
    return [
      { ...block, thinking: '', signature: '' },
      [...deltasOf('thinking_delta', 'thinking', block.thinking), signature],
    ];
  }
  return [block, []];
}

function deltasOf(type: string, field: string, text: string): Json[] {
  const size = Math.max(SHORTEST_PIECE, Math.ceil(text.length / MOST_PIECES));
  const pieces = text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
  return pieces.map((piece) => ({ type, [field]: piece }));
}
