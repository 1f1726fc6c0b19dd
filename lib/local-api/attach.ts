// What the page and the local server agree on about an attached program.
import type { Scenario } from '@/lib/conversation/simulation';
import type { Outcome } from '@/lib/conversation/tree';
import type { Json, JsonObject } from '@/lib/protocol/json';

export const ATTACH_PATH = '/api/attach';

export const ATTACH_MODES = ['simulator', 'api'] as const;

/** In a list of allowed tools: every tool that the program defines itself. */
export const OWN_TOOLS = '*';

export const toolNamesIn = (list: string): string[] => list.match(/[^\s,]+/g) ?? [];

export const SIMULATOR_WARNING =
  'The simulator is not Claude. It invents tool calls, and your program will really run them.';

export interface AttachSettings {
  readonly mode: (typeof ATTACH_MODES)[number] | 'off';
  /** The tools that invented replies may call, by name. */
  readonly allowedTools: readonly string[];
  /** The breakpoint. It holds only while a page is listening. */
  readonly hold: boolean;
}

/** A program's request, less its keys. */
export interface Arrival {
  readonly id: number;
  readonly request: JsonObject;
  readonly version?: string;
  readonly betas: readonly string[];
  readonly startedAt: number;
  /** How many times the official SDK says that it has sent this request before. */
  readonly retries?: number;
  /** The requests with a written or injected answer whose connection is still open, so whose program has not ended. */
  readonly stillConnected?: readonly number[];
  /** It continues a message thread. Where that is `known`, the thread's history has been put back into `request`. */
  readonly thread?: { readonly previous: string; readonly known: boolean };
}

/** An attached program's exchange, on its way to the page. */
export interface Capture extends Arrival {
  readonly source: 'api' | 'simulator' | 'you';
  /** What was injected in place of the usual answer. */
  readonly scenario?: Scenario;
  readonly outcome: Outcome;
}

/** A capture whose bulk has been swapped for parts: JSON texts, or whatever stands for them. */
export interface PackedCapture<Part> extends Omit<Capture, 'request' | 'outcome'> {
  /** The outcome, the request less its messages, and then each message. */
  readonly parts: readonly Part[];
}

export interface CaptureBatch {
  readonly texts: readonly string[];
  /** Their parts are indices into `texts`. */
  readonly captures: readonly PackedCapture<number>[];
}

/** What to do with a held request. With no field, it goes on as usual. */
export interface Release {
  readonly scenario?: Scenario;
  readonly content?: readonly Json[];
  readonly stopReason?: string;
}

/** A request that the upstream is still answering, with its response as far as that has streamed. */
export interface UnderWay extends Pick<Arrival, 'id' | 'startedAt'>, Pick<Outcome, 'response' | 'fragments'> {
  /** How its conversation begins. */
  readonly title: string;
}

export interface AttachNews {
  readonly settings: AttachSettings;
  readonly held: readonly Arrival[];
  /** Oldest first. */
  readonly underWay: readonly UnderWay[];
  /** In the order in which they ended. Each comes again until the page says that it is saved. */
  readonly batch: CaptureBatch;
  /** How many captures the server has had to let go since it started. */
  readonly lost: number;
}

/** The `imported.format` of a conversation that a program's requests make up. */
export const ATTACHED_FORMAT = 'Attached program';
