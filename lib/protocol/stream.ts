import type { BetaRawContentBlockDelta } from '@anthropic-ai/sdk/resources/beta/messages';
import { createParser } from 'eventsource-parser';
import { isBlock, typeOf } from './blocks';
import { asList, asNumber, asObject, asString, isObject, tryParseJson } from './json';
import type { Json, JsonObject } from './json';

/** A response as far as its stream has come. */
export interface AssembledResponse {
  readonly response: JsonObject;
  /** By block index, the raw input of each call whose JSON is unfinished or broken. Its `input` is `{}`. */
  readonly fragments: Readonly<Record<number, string>>;
  /** The body of an `error` event, which can follow HTTP 200. */
  readonly error?: JsonObject;
  readonly complete: boolean;
}

type Delta = Exclude<BetaRawContentBlockDelta['type'], 'input_json_delta'>;

const DELTAS: Record<Delta, (block: JsonObject, delta: JsonObject) => JsonObject> = {
  text_delta: (block, { text }) => ({ text: asString(block.text) + asString(text) }),
  thinking_delta: (block, { thinking }) => ({ thinking: asString(block.thinking) + asString(thinking) }),
  citations_delta: (block, { citation }) => ({ citations: [...asList(block.citations), citation ?? null] }),
  signature_delta: (_block, { signature }) => ({ signature }),
  compaction_delta: (_block, { type, ...fields }) => fields,
};

/**
 * Builds one response from its events. The SDK's `MessageStream` cannot serve a debugger: it makes cut-off
 * tool input look whole, rounds large integers, and forgets the message when its stream breaks.
 */
export class StreamAssembler {
  #head: JsonObject = {};
  #content: JsonObject[] = [];
  #error: JsonObject | undefined;
  #complete = false;
  /** An event's `index` to its place in the content. They differ once a block is whole in `message_start`. */
  readonly #places = new Map<number, number>();
  readonly #inputs = new Map<number, string>();

  push(event: JsonObject): void {
    const place = this.#places.get(asNumber(event.index));
    switch (event.type) {
      case 'message_start':
        this.#head = asObject(event.message);
        this.#content = asList(this.#head.content).map(asObject);
        break;
      case 'content_block_start':
        this.#startBlock(asNumber(event.index), asObject(event.content_block));
        break;
      case 'content_block_delta':
        if (place !== undefined) this.#applyDelta(place, asObject(event.delta));
        break;
      case 'content_block_stop':
        if (place !== undefined && event.incomplete === true) this.#setAside(place);
        else if (place !== undefined) this.#finishInput(place);
        break;
      case 'message_delta': {
        const { type, delta, usage, ...rest } = event;
        this.#head = overwrite(overwrite(this.#head, rest), asObject(delta));
        if (isObject(usage))
          this.#head = { ...this.#head, usage: overwrite(asObject(this.#head.usage), usage) };
        break;
      }
      case 'message_stop':
        this.#complete = true;
        break;
      case 'error':
        this.#error = event;
        break;
      default:
    }
  }

  snapshot(): AssembledResponse {
    return {
      response: { ...this.#head, content: [...this.#content] },
      fragments: Object.fromEntries(this.#inputs),
      error: this.#error,
      complete: this.#complete,
    };
  }

  #startBlock(index: number, block: JsonObject): void {
    const place = this.#content.push(block) - 1;
    this.#places.set(index, place);
    if (typeOf(block).endsWith('tool_use')) this.#inputs.set(place, '');
    if (isBlock(block, 'fallback')) this.#head = overwrite(this.#head, { model: asObject(block.to).model });
  }

  #applyDelta(place: number, delta: JsonObject): void {
    const block = asObject(this.#content[place]);
    const type = typeOf(delta);
    if (type === 'input_json_delta') {
      this.#inputs.set(place, (this.#inputs.get(place) ?? '') + asString(delta.partial_json));
    } else if (Object.hasOwn(DELTAS, type)) {
      this.#content[place] = { ...block, ...DELTAS[type as Delta](block, delta) };
    }
  }

  #finishInput(place: number): void {
    const text = this.#inputs.get(place);
    const input = text ? tryParseJson(text) : undefined;
    if (input !== undefined) this.#content[place] = { ...this.#content[place], input };
    if (input !== undefined || !text) this.#inputs.delete(place);
  }

  /** With `resumption`, the API leaves an unfinished block out of `content`. */
  #setAside(place: number): void {
    const { type, id, input, ...fields } = asObject(this.#content.splice(place, 1)[0]);
    const call = id === undefined ? {} : { tool_use_id: id, partial_json: this.#inputs.get(place) ?? '' };
    this.#inputs.delete(place);
    const block = { type: `incomplete_${asString(type)}`, ...fields, ...call };
    this.#head = { ...this.#head, incomplete_content: [block] };
  }
}

/** Later events repeat fields as `null` where they have nothing new to say. */
function overwrite(base: JsonObject, update: JsonObject): JsonObject {
  const news = Object.entries(update).filter(([key, value]) => value != null || !(key in base));
  return { ...base, ...Object.fromEntries(news) };
}

/** Takes SSE text in chunks of any size. Data that is not a JSON object arrives as an `unreadable` event. */
export function sseReader(onEvent: (event: JsonObject) => void): { feed(text: string): void; end(): void } {
  const parser = createParser({
    onEvent({ data }) {
      const event: Json | undefined = tryParseJson(data);
      onEvent(isObject(event) ? event : { type: 'unreadable', data });
    },
  });
  // Saved streams often lack the blank line that ends their last event.
  return { feed: (text) => parser.feed(text), end: () => parser.feed('\n\n') };
}

export function parseSse(text: string): JsonObject[] {
  const events: JsonObject[] = [];
  const reader = sseReader((event) => events.push(event));
  reader.feed(text);
  reader.end();
  return events;
}

/** Every response in a list of events: captures may hold several in a row. */
export function assembleResponses(events: readonly JsonObject[]): AssembledResponse[] {
  const assemblers: StreamAssembler[] = [];
  for (const event of events) {
    const opens = event.type === 'message_start' || (assemblers.length === 0 && event.type !== 'ping');
    if (opens) assemblers.push(new StreamAssembler());
    assemblers.at(-1)?.push(event);
  }
  return assemblers.map((assembler) => assembler.snapshot());
}
