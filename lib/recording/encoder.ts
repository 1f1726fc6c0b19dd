import { createHash } from 'node:crypto';
import { turnOf } from '@/lib/conversation/builder';
import { asList, isObject, stringifyJson, withFields, type Json, type JsonObject } from '@/lib/protocol/json';
import { labelOf } from '@/lib/protocol/tools';
import type { ExchangeLine, MessageReference, Recorded, SharedLine } from './format';
import { Recent } from './recent';

const ALWAYS_SHARED = new Set(['system', 'tools']);
/** Anything shorter reads better in place than as a reference. */
const SHORTEST_SHARED = 120;
/** What was last used longer ago than this many messages is written again, which keeps memory flat. */
const REMEMBERED = 4000;

const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url');

const shortDigestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** What sorts a conversation's exchanges together, in whatever order concurrent loops happened to end. */
export function groupOf({ scope, endpoint = '', request }: Recorded): string {
  if (scope !== undefined) return scope;
  const opening = stringifyJson(asList(request.messages)[0] ?? endpoint);
  // Joining copies, where a slice alone would keep the whole message alive.
  return [opening.slice(0, 80), shortDigestOf(opening)].join(' ');
}

interface Measured {
  readonly digest: string;
  readonly length: number;
}

/** Turns exchanges into lines, leaving out what earlier lines hold. */
export class Encoder {
  readonly #counts = new Map<string, number>();
  readonly #shared = new Recent<string>(REMEMBERED);
  readonly #messages = new Recent<MessageReference>(REMEMBERED);
  /** By the digest of a history, the first exchange that held it. */
  readonly #histories = new Recent<string>(REMEMBERED);
  readonly #measured = new WeakMap<object, Measured>();

  linesOf(recorded: Recorded): [...SharedLine[], ExchangeLine] {
    const { scope, source, endpoint, request, headers, retryHeaders, outcome } = recorded;
    const { response, fragments, sse, failure, requestId } = outcome;
    const exchange = this.#nextId(shortDigestOf(groupOf(recorded)));
    const { uses, added } = this.#shareFields(request);
    const history = this.#shareHistory(exchange, asList(request.messages), turnOf(outcome));
    const elsewhere = [...Object.keys(uses), ...(history ? ['messages'] : [])];
    const line: ExchangeLine = {
      exchange,
      scope,
      source,
      endpoint,
      headers: headers && { version: headers.version, betas: headers.betas },
      request: withFields(request, Object.fromEntries(elsewhere.map((field) => [field, null]))),
      ...(Object.keys(uses).length > 0 && { uses }),
      ...history,
      ...(sse ? { sse } : { response, fragments }),
      failure,
      retryHeaders,
      requestId,
    };
    return [...added, line];
  }

  #shareFields(request: JsonObject): { uses: Record<string, string>; added: SharedLine[] } {
    const uses: [string, string][] = [];
    const added: SharedLine[] = [];
    for (const [field, value] of Object.entries(request)) {
      if (field === 'messages' || value == null || typeof value === 'number') continue;
      const { digest, length } = this.#measure(value);
      if (length < SHORTEST_SHARED && !ALWAYS_SHARED.has(field)) continue;
      let id = this.#shared.get(digest);
      if (id === undefined) {
        // Named by the tools' names alone, so that a reworded description changes one line.
        const names = field === 'tools' ? `-${shortDigestOf(asList(value).map(labelOf).join())}` : '';
        id = this.#nextId(field + names);
        this.#shared.set(digest, id);
        added.push({ shared: id, value });
      }
      uses.push([field, id]);
    }
    return { uses: Object.fromEntries(uses), added };
  }

  /** A history that is not a list of objects stays in the request as it is. */
  #shareHistory(
    exchange: string,
    sent: readonly Json[],
    turn: JsonObject | undefined,
  ): Pick<ExchangeLine, 'after' | 'messages'> | undefined {
    if (sent.length === 0 || !sent.every(isObject)) return undefined;
    const history = [...sent, ...(turn ? [turn] : [])];
    let chain = '';
    const prefixes = history.map((message) => (chain = digestOf(chain + this.#measure(message).digest)));
    const known = prefixes.slice(0, sent.length).findLastIndex((prefix) => this.#histories.get(prefix)) + 1;
    const holder = this.#histories.get(prefixes[known - 1] ?? '');
    for (const prefix of prefixes.slice(known))
      if (!this.#histories.get(prefix)) this.#histories.set(prefix, exchange);

    const rest = history.slice(known).map((message, index) => {
      const { digest, length } = this.#measure(message);
      const earlier = this.#messages.get(digest);
      if (!earlier && length >= SHORTEST_SHARED) this.#messages.set(digest, [exchange, index]);
      return earlier && earlier[0] !== exchange ? earlier : message;
    });
    const after = holder === undefined ? undefined : ([holder, known] as const);
    const messages = rest.slice(0, sent.length - known);
    return { after, messages };
  }

  #measure(value: Json): Measured {
    const isContainer = typeof value === 'object' && value !== null;
    const known = isContainer && this.#measured.get(value);
    if (known) return known;
    const text = stringifyJson(value);
    const measured = { digest: digestOf(text), length: text.length };
    if (isContainer) this.#measured.set(value, measured);
    return measured;
  }

  #nextId(stem: string): string {
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return `${stem}.${count}`;
  }
}
