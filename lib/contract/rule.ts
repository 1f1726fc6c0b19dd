import type { Exchange, Tree } from '@/lib/conversation/tree';
import type { BlockType } from '@/lib/protocol/blocks';
import type { Json, JsonObject } from '@/lib/protocol/json';
import type { Call, PairedMessage, Result } from '@/lib/protocol/pairing';
import type { Fix } from './edits';
import type { Path } from './path';
import type { CheckedRequest } from './request';
import type { Round, Site } from './rounds';

/** The gravest first. */
export const SEVERITIES = ['error', 'warning', 'advice'] as const;

/**
 * `error`: the API will refuse this. `warning`: it is disputed, depends on something unknown, or is accepted
 * but wrong. `advice`: it is a matter of design.
 */
export type Severity = (typeof SEVERITIES)[number];

/** The result that a call has somewhere else in the trace, such as in a request from before a trim. */
export type RecordedResults = (call: Call) => Json | undefined;

/** What a rule says about one place. Words between backticks are code. */
export interface RuleFinding {
  readonly path: Path;
  readonly message: string;
  /** Where it is milder than the rule's own. */
  readonly severity?: Severity;
  /** Where it is not the rule's own. */
  readonly cause?: string;
  /** What the API would answer. */
  readonly apiError?: string;
  /** It is wrong only because the history ends here, as a saved conversation may. */
  readonly ending?: boolean;
  /** The rules whose warnings about the same block are only symptoms of this, and are left out. */
  readonly explains?: readonly string[];
  /** Worked out on demand, since a fix may have to look through the whole request. */
  readonly fix?: (request: CheckedRequest, recorded?: RecordedResults) => Fix;
}

export interface Finding extends RuleFinding {
  readonly rule: string;
  readonly severity: Severity;
  /** The likely cause in the user's code. */
  readonly cause: string;
  /** The name of the tool whose definition it lies in, since an index says little among many. */
  readonly tool?: string;
  /** The line of its file, where a trace's importer kept that. Only `checkConversation` gives it. */
  readonly line?: number;
  /** The name of the file that has that line, where it is a sub-agent's. */
  readonly file?: string;
  /** What the API did answer, where a trace recorded it. */
  readonly recorded?: string;
  /** On rebuilt history, the message of the error that this warning would be if it were sent as it stands. */
  readonly ifSent?: string;
}

export type RuleFindings = RuleFinding | undefined | false | readonly RuleFindings[];

/**
 * What a cached hook returns. Where a finding depends on more than the hook was given (the model, the tools,
 * a later message), it returns a function, and only that runs again on each check.
 */
export type CachedFindings =
  RuleFindings | ((request: CheckedRequest) => RuleFindings) | readonly CachedFindings[];

export interface RuleDescription {
  readonly id: string;
  /** The gravest level at which it reports. */
  readonly severity: Severity;
  /** What the API asks for. */
  readonly summary: string;
  readonly cause: string;
}

export interface Rule extends RuleDescription {
  /** Fragments of the API's error texts. Case, spaces and punctuation do not count. */
  readonly wording?: readonly string[];
  /** The part of a small request that breaks the rule. */
  readonly example: JsonObject;

  /** Runs on every check. */
  readonly request?: (request: CheckedRequest) => RuleFindings;
  /** Runs once for a definition. */
  readonly tool?: (definition: Json, path: Path) => CachedFindings;
  // These run once for a round of the history.
  readonly round?: (round: Round) => CachedFindings;
  readonly message?: (entry: PairedMessage, round: Round) => CachedFindings;
  /** Each call, to a client tool or a server one. */
  readonly call?: (call: Call, round: Round) => CachedFindings;
  /** Each client result in the round's follow-up. */
  readonly result?: (result: Result, round: Round) => CachedFindings;
  readonly block?: { readonly [Type in BlockType | 'any']?: (site: Site, round: Round) => CachedFindings };
}

/** An assistant message, and the exchange that brought it where that is known. */
export interface TracedTurn {
  readonly entry: PairedMessage;
  readonly round: Round;
  readonly exchange: Exchange | undefined;
  /** The history before it is the one that was sent. Not so where a client carried the turn into a rewritten one. */
  readonly isInPlace: boolean;
  readonly tree: Tree;
}

/** A rule about what came back, which a request alone cannot break. It runs once for a turn. */
export interface OutcomeRule extends RuleDescription {
  readonly outcome: (turn: TracedTurn) => RuleFindings;
}
