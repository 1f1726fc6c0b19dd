import type { RequestHeaders } from '@/lib/conversation/setup';
import { roleOf } from '@/lib/protocol/blocks';
import {
  asList,
  asNumber,
  asObject,
  asString,
  isList,
  isObject,
  stringifyJson,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { timeOf } from '../time';

/** What an `api-request` record says of a request. */
export interface RecordedRequest {
  readonly setup: RecordedSetup;
  readonly startedAt?: number;
  /** How many messages it had. */
  readonly length: number;
  /** Its last few messages. One is `undefined` where it was sent just as its own record has it. */
  readonly ending: readonly (Json | undefined)[];
}

/** Requests with the same set-up share one of these. */
export interface RecordedSetup {
  readonly body: JsonObject;
  readonly headers: RequestHeaders;
}

/** Room for the user's side of one round. To keep whole lists would be quadratic. */
const ENDING_KEPT = 8;

/**
 * Newer versions record each request in three parts. A shape is the system prompt and the tools. A blob is a
 * message that Claude Code added or changed. The request itself names a shape, and lists its messages by hash:
 * the first `keep` of its `base`, then its `tail`.
 */
export class RequestRecords {
  readonly #shapes = new Map<Json | undefined, JsonObject>();
  readonly #blobs = new Map<Json | undefined, Json | undefined>();
  readonly #setups = new Map<string, RecordedSetup>();
  readonly #requests = new Map<Json | undefined, RecordedRequest>();
  /** By session and agent. */
  readonly #latest = new Map<string, RecordedRequest>();

  /** Whether the record was one of the three. */
  take(record: JsonObject): boolean {
    if (record.type === 'api-request-shape') this.#shapes.set(record.shapeHash, asObject(record.shape));
    else if (record.type === 'api-request-blob') this.#blobs.set(record.hash, record.message);
    else if (record.type === 'api-request') this.#addRequest(record);
    else return false;
    return true;
  }

  /** The request that a response answers. An error names none, and follows its own. */
  requestOf(record: JsonObject): RecordedRequest | undefined {
    if (record.requestRef !== undefined) return this.#requests.get(record.requestRef);
    if (!record.isApiErrorMessage) return undefined;
    const latest = this.#latest.get(laneOf(record));
    this.#latest.delete(laneOf(record));
    return latest;
  }

  #addRequest(record: JsonObject): void {
    const base = this.#requests.get(record.base ?? '');
    const keep = asNumber(record.keep);
    const kept = base?.ending.slice(0, Math.max(0, keep - (base.length - base.ending.length))) ?? [];
    const tail = asList(record.tail);
    const request = {
      setup: this.#setupOf(record),
      startedAt: timeOf(record.timestamp),
      length: keep + tail.length,
      ending: [...kept, ...tail.map((hash) => this.#blobs.get(hash))].slice(-ENDING_KEPT),
    };
    this.#requests.set(record.id, request);
    this.#latest.set(laneOf(record), request);
  }

  #setupOf({ shapeHash, params, cacheControl }: JsonObject): RecordedSetup {
    const markers = asList(cacheControl)
      .map(asObject)
      .filter(({ path }) => asList(path)[0] !== 'messages');
    const key = stringifyJson([shapeHash, this.#shapes.has(shapeHash), params, markers]);
    const { betas, ...parameters } = asObject(params);
    const setup = this.#setups.get(key) ?? {
      body: markers.reduce(withMarker, { ...parameters, ...this.#shapes.get(shapeHash) }),
      headers: isList(betas) ? { betas: betas.map(asString) } : {},
    };
    this.#setups.set(key, setup);
    return setup;
  }
}

const laneOf = ({ sessionId, agentId }: JsonObject): string => asString(sessionId) + asString(agentId);

function withMarker(body: JsonObject, { path, value }: JsonObject): JsonObject {
  const [field, index] = asList(path);
  const list = asList(body[asString(field)]);
  const marked = list[asNumber(index)];
  if (!isObject(marked)) return body;
  return {
    ...body,
    [asString(field)]: list.with(asNumber(index), withFields(marked, { cache_control: value })),
  };
}

/** How a request ends: on the user's message, where Claude Code changed it, and then the system messages that it added. */
export function endingOf({ ending, length }: RecordedRequest): {
  changed?: Json;
  index: number;
  added: Json[];
} {
  const last = ending.findLastIndex((message) => roleOf(message) !== 'system');
  const added = ending.slice(last + 1).filter((message) => message !== undefined);
  return {
    changed: roleOf(ending[last]) === 'user' ? ending[last] : undefined,
    index: length - added.length - 1,
    added,
  };
}
