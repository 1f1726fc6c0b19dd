import type { Step } from '@/lib/conversation/builder/log';
import { roleOf } from '@/lib/protocol/blocks';
import { isErrorBody } from '@/lib/protocol/failure';
import { asList, asObject, type Json, type JsonObject } from '@/lib/protocol/json';
import { addBody, addRecorded, dialectOf, type RecordedExchange } from '../recorded';
import { readRequestHeaders } from '../credentials';
import { DIALECTS } from '../dialects/list';
import { isResponsesItem } from '../dialects/openai-responses';
import { isPlainMessage, looksLikeMessage } from '../evidence';
import type { Found, Importer, Reader, InputFile } from '../importer';
import { withReprsRead } from '../reprs';
import { FRAMEWORKS, isModelMessage } from './frameworks';

const ERROR_ALONE =
  'Left out an API error that comes without its request. Paste it in the workbench to have it explained.';

const isRequest = (value: JsonObject): boolean => DIALECTS.some((dialect) => dialect.isRequest(value));
const isResponse = (value: JsonObject): boolean => DIALECTS.some((dialect) => dialect.isResponse(value));
const isEvent = (value: JsonObject): boolean => DIALECTS.some((dialect) => dialect.isEvent(value));

export const isMessage = (value: JsonObject): boolean => isResponsesItem(value) || isPlainMessage(value);

const isHistory = (body: JsonObject): boolean => Object.keys(body).every((key) => key === 'messages');

/** A list of messages as the body that would hold it. */
export const bodyOfHistory = (history: readonly Json[]): JsonObject =>
  history.some(isResponsesItem) ? { input: history } : { messages: history };

/** Requests, responses, errors, stream events and messages with nothing around them. Their order pairs them. */
class BodyReader implements Reader {
  /** It waits to see whether a response comes. `alone` where its file has had no other. */
  #request?: { readonly recorded: RecordedExchange; readonly file: InputFile; readonly alone: boolean };
  #lastRequestFile?: InputFile;
  /** An error that came before any request. People paste it first, and then the one request that it answered. */
  #error?: { readonly response: RecordedExchange; readonly file: InputFile };
  #run?: { readonly kind: 'events' | 'messages'; readonly values: JsonObject[]; last: Found };
  /** The last response, where it had no request and its loop went on. */
  #open?: { readonly step?: Step; readonly file: InputFile };

  /** Runs of messages that began like an API's, and turned out to be a framework's. */
  readonly #handedOn: { readonly framework: Importer; readonly found: Found }[] = [];

  async read(found: Found): Promise<void> {
    const { value, file, line } = found;
    if (this.#run && this.#run.last.file !== file) this.#endRun();
    const run = this.#run;
    if (isEvent(value) || (run?.kind === 'events' && value.type === 'error'))
      return this.#extendRun('events', found);
    if (
      run?.kind === 'messages'
        ? isMessage(value) || looksLikeMessage(value)
        : (isMessage(value) || isModelMessage(value)) && !isResponse(value)
    )
      return this.#extendRun('messages', found);
    this.#endRun();
    if (isResponse(value) || !isRequest(value)) return this.#addResponse({ response: value, line }, file);
    this.#endRequest(file);
    const request = asObject(await withReprsRead(value, file));
    const recorded = { request, ...readRequestHeaders(found.headers, file) };
    this.#request = { recorded, file, alone: this.#lastRequestFile !== file };
    this.#lastRequestFile = file;
  }

  async end(): Promise<void> {
    this.#endRun();
    this.#endRequest();
    this.#endError();
    for (const { framework, found } of this.#handedOn) {
      const reader = await framework.reader();
      await reader.read(found);
      await reader.end?.();
    }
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
    if (kind === 'events') return this.#addResponse({ events: values, line: last.line }, last.file);
    const found = { value: { messages: values }, file: last.file };
    const framework = FRAMEWORKS.find((candidate) => candidate.recognises(found.value));
    if (framework) this.#handedOn.push({ framework, found });
    else addBody(last.file, { request: bodyOfHistory(values) }, 'history');
  }

  #addResponse(response: RecordedExchange, file: InputFile): void {
    const request = this.#request?.recorded;
    const isApart = this.#request !== undefined && this.#request.file !== file;
    if (isApart) file.note('Taken as the response to the request in the file before it.');
    this.#request = undefined;
    if (!request && !dialectOf(response)) {
      if (this.#error?.file === file || this.#lastRequestFile === file) return file.note(ERROR_ALONE);
      this.#endError();
      this.#error = { response, file };
      return;
    }
    const recorded = {
      ...request,
      ...response,
      // A line would be taken for one of the request's file.
      ...(isApart && { line: undefined }),
      // Messages that were printed above an error are not all that was sent.
      ...(request?.request && isHistory(request.request) && { inferred: true }),
      follows: !request && this.#open?.file === file ? this.#open.step : undefined,
    };
    const kind = request ? 'log' : response.events ? 'stream' : 'response';
    const step = addRecorded(file, `${dialectOf(recorded)?.name} ${kind}`, recorded);
    this.#open = request ? undefined : { step, file };
  }

  #endError(): void {
    this.#error?.file.note(ERROR_ALONE);
    this.#error = undefined;
  }

  /** Several requests in a file are a log, but a body that ends in a response is a saved conversation. */
  #endRequest(next?: InputFile): void {
    if (!this.#request) return;
    const { recorded, file, alone } = this.#request;
    if (alone && next !== file && this.#error?.file === file) {
      const { response } = this.#error;
      this.#error = undefined;
      return this.#addResponse(response, file);
    }
    this.#request = undefined;
    const { request = {} } = recorded;
    if (
      isHistory(request) ||
      (alone && next !== file) ||
      roleOf(asList(request.messages).at(-1)) === 'assistant'
    ) {
      addBody(file, recorded, isHistory(request) ? 'history' : 'request');
    } else addRecorded(file, `${dialectOf(recorded)?.name} log`, recorded);
  }
}

export const bodies: Importer = {
  recognises: (value) =>
    isRequest(value) ||
    isResponse(value) ||
    isEvent(value) ||
    isMessage(value) ||
    isModelMessage(value) ||
    isErrorBody(value),
  reader: () => new BodyReader(),
};
