import type { Step } from '@/lib/conversation/builder/log';
import { roleOf } from '@/lib/protocol/blocks';
import { isErrorBody } from '@/lib/protocol/failure';
import { asList, asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { addBody, addRecorded, dialectOf, type RecordedExchange } from '../recorded';
import { readRequestHeaders } from '../credentials';
import { DIALECTS } from '../dialects/list';
import { isResponsesItem } from '../dialects/openai-responses';
import type { Found, Importer, Reader, InputFile } from '../importer';
import { withReprsRead } from '../reprs';

const isRequest = (value: JsonObject): boolean => DIALECTS.some((dialect) => dialect.isRequest(value));
const isResponse = (value: JsonObject): boolean => DIALECTS.some((dialect) => dialect.isResponse(value));
const isEvent = (value: JsonObject): boolean => DIALECTS.some((dialect) => dialect.isEvent(value));

export const isMessage = (value: JsonObject): boolean =>
  isResponsesItem(value) || (typeof value.role === 'string' && ('content' in value || 'tool_calls' in value));

/** A list of messages as the body that would hold it. */
export const bodyOfHistory = (history: readonly Json[]): JsonObject =>
  history.some(isResponsesItem) ? { input: history } : { messages: history };

/** Requests, responses, errors, stream events and messages with nothing around them. Their order pairs them. */
class BodyReader implements Reader {
  /** It waits to see whether a response comes. `alone` where its file has had no other. */
  #request?: { readonly recorded: RecordedExchange; readonly source: InputFile; readonly alone: boolean };
  #lastRequestSource?: InputFile;
  #run?: { readonly kind: 'events' | 'messages'; readonly values: JsonObject[]; last: Found };
  /** The last response, where it had no request and its loop went on. */
  #open?: { readonly step?: Step; readonly source: InputFile };

  async read(found: Found): Promise<void> {
    const { value, source, line } = found;
    if (this.#run && this.#run.last.source !== source) this.#endRun();
    const run = this.#run;
    if (isEvent(value) || (run?.kind === 'events' && value.type === 'error'))
      return this.#extendRun('events', found);
    if (isMessage(value) && (run?.kind === 'messages' || !isResponse(value)))
      return this.#extendRun('messages', found);
    this.#endRun();
    if (isResponse(value) || !isRequest(value)) return this.#answer({ response: value, line }, source);
    this.#endRequest(source);
    const request = asObject(await withReprsRead(value, source));
    const recorded = { request, ...readRequestHeaders(found.headers, source) };
    this.#request = { recorded, source, alone: this.#lastRequestSource !== source };
    this.#lastRequestSource = source;
  }

  end(): void {
    this.#endRun();
    this.#endRequest();
  }

  #extendRun(kind: 'events' | 'messages', found: Found): void {
    const first = this.#run?.values[0] ?? {};
    const opens = DIALECTS.some(
      (dialect) => dialect.isEvent(found.value) && dialect.opensResponse(found.value, first),
    );
    if (this.#run?.kind !== kind || opens) this.#endRun();
    this.#run ??= { kind, values: [], last: found };
    this.#run.values.push(found.value);
    this.#run.last = found;
  }

  #endRun(): void {
    if (!this.#run) return;
    const { kind, values, last } = this.#run;
    this.#run = undefined;
    if (kind === 'events') this.#answer({ events: values, line: last.line }, last.source);
    else addBody(last.source, { request: bodyOfHistory(values) }, 'history');
  }

  #answer(answer: RecordedExchange, source: InputFile): void {
    const request = this.#request?.recorded;
    if (this.#request && this.#request.source !== source)
      source.note('Taken as the response to the request in the file before it.');
    this.#request = undefined;
    if (!request && !dialectOf(answer)) {
      return source.note(
        'Left out an API error that comes without its request. Paste it in the workbench to have it explained.',
      );
    }
    const recorded = {
      ...request,
      ...answer,
      follows: !request && this.#open?.source === source ? this.#open.step : undefined,
    };
    const kind = request ? 'log' : answer.events ? 'stream' : 'response';
    const step = addRecorded(source, `${dialectOf(recorded)?.name} ${kind}`, recorded);
    this.#open = request ? undefined : { step, source };
  }

  /** Several requests in a file are a log, but a body that ends in a response is a saved conversation. */
  #endRequest(next?: InputFile): void {
    if (!this.#request) return;
    const { recorded, source, alone } = this.#request;
    this.#request = undefined;
    const { messages, ...params } = recorded.request ?? {};
    const isHistory = Object.keys(params).length === 0;
    if (isHistory || (alone && next !== source) || roleOf(asList(messages).at(-1)) === 'assistant') {
      addBody(source, recorded, isHistory ? 'history' : 'request');
    } else addRecorded(source, `${dialectOf(recorded)?.name} log`, recorded);
  }
}

export const bodies: Importer = {
  recognises: (value) =>
    isRequest(value) || isResponse(value) || isEvent(value) || isMessage(value) || isErrorBody(value),
  reader: () => new BodyReader(),
};
