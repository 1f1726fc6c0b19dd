import { setupOfBody, type RequestHeaders, type Setup } from '@/lib/conversation/setup';
import { perLanguage } from '@/lib/messages/catalogue';
import type { BlockType } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { asList, asObject, isObject, type Json, type JsonObject } from '@/lib/protocol/json';
import type { PairedMessage } from '@/lib/protocol/pairing';
import { comparePaths, dotted, type Path } from './path';
import { unchecked } from './phrases';
import { describeRequest, nameOf, type CheckedRequest, type Live, type Stance } from './request';
import { memoByRound, sitesOf, type Round, type Site } from './rounds';
import type {
  CachedFindings,
  Finding,
  OutcomeRule,
  RecordedResults,
  Rule,
  RuleDescription,
  RuleFinding,
  TracedTurn,
} from './rule';
import { RULES } from './rules';

export interface Report {
  readonly request: CheckedRequest;
  /** In the order of the body: the set-up, then the messages. */
  readonly findings: readonly Finding[];
  /** Where the request is one of several in a trace, what a fix may take from the others. */
  readonly recorded?: RecordedResults;
}

/** A finding, or a rule's question that waits for the rest of the request. */
type Note =
  | Finding
  | {
      readonly asks: RuleDescription;
      readonly where: Path;
      readonly cached: (request: CheckedRequest) => CachedFindings;
    };

export const isError = ({ severity }: Pick<Finding, 'severity'>): boolean => severity === 'error';

/** Work is cached by the identity of messages and definitions, so a small change is cheap to check again. */
export function checkRequest(setup: Setup, messages: readonly Json[], as: Stance, live?: Live): Report {
  return reportBy(() => true, describeRequest(setup, messages, as, live));
}

/** A rule's severity is the gravest that it reports, so one that is not heard is not asked. */
function reportBy(isHeard: (rule: Pick<Rule, 'severity'>) => boolean, request: CheckedRequest): Report {
  const notes: Note[] = [];
  const keep = (item: Note): void => {
    if (isHeard('asks' in item ? item.asks : item)) notes.push(item);
  };
  for (const round of request.rounds) notesOnRound(round).forEach(keep);
  request.tools.forEach((definition, index) => notesOnTool(definition, index).forEach(keep));
  return reportOf(request, answered(notes.concat(notesOnRequest(request, RULES.filter(isHeard))), request));
}

export function notesOnRequest(request: CheckedRequest, rules = RULES): Note[] {
  const notes: Note[] = [];
  for (const rule of rules) ask(notes, rule, ['messages'], rule.request, request);
  return notes;
}

/** Only what the rules find by going through the rounds, and nothing of the set-up or the request as a whole. */
export function checkRounds(setup: Setup, messages: readonly Json[]): Finding[] {
  const request = describeRequest(setup, messages, 'record');
  return answered(request.rounds.flatMap(notesOnRound), request);
}

function answered(notes: Note[], request: CheckedRequest): Finding[] {
  const findings: Finding[] = [];
  // Answering a question adds to the notes, which this loop then reaches.
  for (const item of notes) {
    if ('asks' in item) ask(notes, item.asks, item.where, item.cached, request);
    else if (!item.ending || request.as === 'request') findings.push(withToolName(item, request));
    else if (request.as === 'file') findings.push({ ...item, severity: 'warning' });
  }
  return findings;
}

/** Puts findings in order, and leaves out the warnings that another finding explains. */
export function reportOf(request: CheckedRequest, findings: Finding[]): Report {
  const keyOf = (rule: string, path: Path): string => `${rule} ${dotted(path.slice(0, 4))}`;
  const explained = new Set(
    findings.flatMap(({ explains = [], path }) => explains.map((rule) => keyOf(rule, path))),
  );
  const kept =
    explained.size > 0
      ? findings.filter((finding) => isError(finding) || !explained.has(keyOf(finding.rule, finding.path)))
      : findings;
  return { request, findings: kept.sort((left, right) => comparePaths(left.path, right.path)) };
}

export function findingsOf(rules: readonly OutcomeRule[], turn: TracedTurn): Finding[] {
  const findings: Finding[] = [];
  for (const rule of rules) ask(findings, rule, ['messages', turn.entry.index], rule.outcome, turn);
  return findings;
}

export function checkBody(body: Json, as: Stance, headers?: RequestHeaders, live?: Live): Report {
  const fields = asObject(body);
  return checkRequest(setupOfBody(fields, headers), asList(fields.messages), as, live);
}

/** In Loopstep's own words where the API's are not on record. */
export const apiErrorOf = ({ apiError, path, message }: Finding): string =>
  apiError ?? `${dotted(path)}: ${message}`;

/** How the API would refuse the request. Like the API, it names only the first error. */
export function refusalOf(
  body: JsonObject,
  headers?: RequestHeaders,
): { status: number; message: string } | undefined {
  const request = describeRequest(setupOfBody(body, headers), asList(body.messages), 'request');
  const error = reportBy(isError, request).findings.find(isError);
  return error && { status: 400, message: apiErrorOf(error) };
}

function withToolName(finding: Finding, { tools }: CheckedRequest): Finding {
  const [root, index] = finding.path;
  const tool = root === 'tools' && nameOf(tools[Number(index)]);
  return tool ? { ...finding, tool } : finding;
}

/** A rule that throws fails alone: it warns at `where`, and the others go on. */
function ask<Subject, Context>(
  notes: Note[],
  rule: RuleDescription,
  where: Path,
  hook: ((subject: Subject, context: Context) => CachedFindings) | undefined,
  subject: Subject,
  context?: Context,
): void {
  try {
    note(notes, rule, where, hook?.(subject, context as Context));
  } catch (error) {
    note(notes, rule, where, unchecked(where, `The rule \`${rule.id}\` failed here: ${messageOf(error)}`));
  }
}

function note(notes: Note[], rule: RuleDescription, where: Path, cached: CachedFindings): void {
  if (!cached) return;
  if (typeof cached === 'function') notes.push({ asks: rule, where, cached });
  else if (Array.isArray(cached))
    for (const item of cached as CachedFindings[]) note(notes, rule, where, item);
  else {
    const { severity = rule.severity, cause = rule.cause, ...finding } = cached as RuleFinding;
    notes.push({ ...finding, rule: rule.id, severity, cause });
  }
}

const toolNotes = perLanguage(() => new WeakMap<object, { index: number; notes: Note[] }>());

export function notesOnTool(definition: Json, index: number): Note[] {
  const known = isObject(definition) ? toolNotes().get(definition) : undefined;
  if (known?.index === index) return known.notes;
  const notes: Note[] = [];
  const path = ['tools', index];
  for (const rule of RULES) ask(notes, rule, path, rule.tool, definition, path);
  if (isObject(definition)) toolNotes().set(definition, { index, notes });
  return notes;
}

interface Hook<Subject> {
  readonly rule: Rule;
  readonly run: (subject: Subject, round: Round) => CachedFindings;
}

function hooks<Subject>(pick: (rule: Rule) => Hook<Subject>['run'] | undefined): Hook<Subject>[] {
  return RULES.flatMap((rule) => {
    const run = pick(rule);
    return run ? [{ rule, run }] : [];
  });
}

const ROUND_HOOKS = hooks((rule) => rule.round);
const MESSAGE_HOOKS = hooks((rule) => rule.message);
const CALL_HOOKS = hooks((rule) => rule.call);
const RESULT_HOOKS = hooks((rule) => rule.result);
const ANY_BLOCK_HOOKS = hooks((rule) => rule.block?.any);
const BLOCK_HOOKS = new Map<Json | undefined, Hook<Site>[]>(
  RULES.flatMap((rule) => Object.keys(rule.block ?? {}) as BlockType[]).map((type) => [
    type,
    hooks((rule) => rule.block?.[type] ?? rule.block?.any),
  ]),
);

const roundNotes = perLanguage(() => memoByRound(askAboutRound));
export const notesOnRound = (round: Round): Note[] => roundNotes()(round);

function askAboutRound(round: Round): Note[] {
  const notes: Note[] = [];
  const where = ['messages', (round.turn[0] ?? round.followUp[0])?.index ?? 0];
  const askAll = <Subject>(list: readonly Hook<Subject>[], subject: Subject): void => {
    for (const { rule, run } of list) ask(notes, rule, where, run, subject, round);
  };
  const visitBlock = (site: Site): void => askAll(BLOCK_HOOKS.get(site.block.type) ?? ANY_BLOCK_HOOKS, site);
  const visitMessage = (entry: PairedMessage): void => {
    askAll(MESSAGE_HOOKS, entry);
    for (const call of entry.calls) askAll(CALL_HOOKS, call);
    if (entry.role === 'system') sitesOf(entry).forEach(visitBlock);
  };
  round.turn.forEach(visitMessage);
  round.followUp.forEach(visitMessage);
  round.turnBlocks.forEach(visitBlock);
  round.followUpBlocks.forEach(visitBlock);
  for (const result of round.results) askAll(RESULT_HOOKS, result);
  askAll(ROUND_HOOKS, round);
  return notes;
}
