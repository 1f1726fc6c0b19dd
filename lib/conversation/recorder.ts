// The one place where what came back from a request becomes an `Outcome`: for the page's client, the relay, attach
// and imports. Nothing leaves it with a key in it.
import { withoutCutKey, withoutKeys, withoutLongKeys, type Keys } from '@/lib/protocol/credentials';
import { failureFrom, isErrorBody, STREAM_CUT, type Failure } from '@/lib/protocol/failure';
import { asObject, isList, tryParseJson, type Json, type JsonObject } from '@/lib/protocol/json';
import { sseReader, StreamAssembler, type AssembledResponse } from '@/lib/protocol/stream';
import type { Outcome } from './tree';

/** What comes before the body. A `Response` is one. */
export interface ResponseHead {
  readonly status: number;
  readonly headers: Headers;
}

/**
 * Takes a body in chunks of any size. A key may be split between two chunks but never holds a line break, so a
 * stream is read in whole lines, and any other body once it has ended.
 */
export class Recorder {
  readonly #assembler = new StreamAssembler();
  readonly #events = sseReader((event) => this.#assembler.push(event));
  readonly isStream: boolean;
  #unread = '';
  #sse = '';

  /** `passOn` gets the body as it is read, without its keys. */
  constructor(
    private readonly head: ResponseHead,
    private readonly keys: Keys,
    private readonly passOn?: (text: string) => void,
  ) {
    this.isStream = head.status < 300 && /text\/event-stream/i.test(head.headers.get('content-type') ?? '');
  }

  write(chunk: string): void {
    const whole = this.isStream ? Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r')) + 1 : 0;
    if (whole > 0) this.#read(this.#unread + chunk.slice(0, whole));
    this.#unread = whole > 0 ? chunk.slice(whole) : this.#unread + chunk;
  }

  /** The response as far as it has come. */
  soFar(): Outcome {
    const { response, fragments } = this.#assembler.snapshot();
    return this.#finished(this.#sse ? { response, fragments, sse: this.#sse } : {});
  }

  /** `interruption` says why the body did not come to its end. */
  end(interruption?: Failure): Outcome {
    const rest = withoutCutKey(this.#unread, this.keys);
    const outcome = this.isStream ? this.#endStream(rest) : this.#endBody(rest);
    return this.#finished(interruption ? { ...outcome, failure: interruption } : outcome);
  }

  #read(lines: string): void {
    const clean = streamWithoutKeys(lines, this.keys);
    this.#sse += clean;
    this.#events.feed(clean);
    this.passOn?.(clean);
  }

  #endStream(rest: string): Outcome {
    this.#read(rest);
    this.#events.end();
    return { ...outcomeOfStream(this.#assembler.snapshot()), sse: this.#sse };
  }

  #endBody(text: string): Outcome {
    const outcome = outcomeOfBody(tryParseJson(text) ?? text, this.head.status);
    this.passOn?.((outcome.failure ? withoutKeys : withoutLongKeys)(text, this.keys));
    if (!outcome.failure) return outcome;
    const retryAfterSeconds = Number(this.head.headers.get('retry-after'));
    const advice = this.head.headers.get('x-should-retry');
    return {
      failure: {
        ...outcome.failure,
        ...(retryAfterSeconds > 0 && { retryAfterSeconds }),
        ...((advice === 'true' || advice === 'false') && { shouldRetry: advice === 'true' }),
      },
    };
  }

  #finished({ sse, ...outcome }: Outcome): Outcome {
    const requestId = this.head.headers.get('request-id') ?? undefined;
    try {
      const clean = scrubbed({ ...outcome, requestId }, this.keys);
      return sse && spellsNoKey(outcome, clean) ? { ...clean, sse } : clean;
    } catch {
      return { failure: { type: 'api_error', message: 'The response is nested too deeply to be kept.' } };
    }
  }
}

/** The outcome of a body that has come all at once. */
export function record(head: ResponseHead, body: string, keys: Keys): Outcome {
  const recorder = new Recorder(head, keys);
  recorder.write(body);
  return recorder.end();
}

export function outcomeOfStream({ response, fragments, error, complete }: AssembledResponse): Outcome {
  return {
    response,
    ...(Object.keys(fragments).length > 0 && { fragments }),
    ...((error ?? !complete) && { failure: error ? failureFrom(error) : STREAM_CUT }),
  };
}

/** `asResponse` gives the body as a Messages API response, where it is a response at all. */
export function outcomeOfBody(
  body: Json | undefined,
  status: number | undefined,
  asResponse = (fields: JsonObject): JsonObject | undefined => (isList(fields.content) ? fields : undefined),
): Outcome {
  const fields = asObject(body);
  if ((status ?? 0) >= 400) return { failure: failureFrom(body, status) };
  if (isErrorBody(fields)) {
    const isRefusal = asObject(fields.error).type === 'invalid_request_error';
    return { failure: failureFrom(fields, isRefusal ? 400 : undefined) };
  }
  if (body == null) return {};
  const response = asResponse(fields);
  const message = 'The body is cut off, or is not a model’s response. Check the address of the upstream.';
  return response ? { response } : { failure: { type: 'api_error', message, status, body } };
}

/** The outcome with `[key]` for each of `keys`, and in its failure for whatever looks like a key too. */
export function scrubbed(outcome: Outcome, keys: Keys): Outcome {
  const { sse, failure, requestId, ...said } = outcome;
  const clean = {
    ...withoutLongKeys(said, keys),
    ...(failure && { failure: withoutKeys(failure, keys) }),
    ...(requestId && { requestId: withoutKeys(requestId, keys) }),
  };
  if (!sse || !spellsNoKey(outcome, clean)) return clean;
  return { ...clean, sse: failure || keys.length > 0 ? streamWithoutKeys(sse, keys) : sse };
}

/** A key that the model wrote lies in pieces over several events, so the raw stream cannot be kept. */
const spellsNoKey = (raw: Outcome, clean: Outcome): boolean =>
  raw.response === clean.response && raw.fragments === clean.fragments;

const PART_OF_MESSAGE = /"(?:message|content_block)_(?:start|delta|stop)"/;

function streamWithoutKeys(lines: string, keys: Keys): string {
  return withoutLongKeys(lines, keys).replace(/.+/g, (line) =>
    PART_OF_MESSAGE.test(line) ? line : withoutKeys(line, keys),
  );
}
