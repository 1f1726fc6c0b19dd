import { newTool, setupOfBody, type Setup, type ToolEntry } from '@/lib/conversation/setup';
import t from '@/lib/messages/en/findings';
import { blocksOf, roleOf } from '@/lib/protocol/blocks';
import { messageOf } from '@/lib/protocol/failure';
import { asList, asObject, sameJson, type Json } from '@/lib/protocol/json';
import { essenceOfBlock, sameMessage } from '@/lib/protocol/loose';
import { commonPrefixLength } from '@/lib/protocol/pairing';
import { plural } from '@/lib/util/count';
import { bindingOf, samePreamble, thinkingFrom } from './binding';
import { checkRequest, isError, type Report } from './check';
import { insert, Patch, type Fix } from './edits';
import { continuation } from './fixes';
import { blockPath, type Path } from './path';
import { asSent } from './rebuilt';
import { bodyOf, nameOf, type CheckedRequest } from './request';
import { dropBlocks } from './results';
import type { Finding } from './rule';

/** A fix that was applied. Its path is the one that held when its turn came. */
export interface Change {
  readonly rule: string;
  readonly path: Path;
  readonly fix: Fix;
}

export interface Repair {
  readonly changes: readonly Change[];
  /** The repaired request, checked. Its errors are what could not be mended. */
  readonly report: Report;
  /** Any fix that failed, and what the changes may have done to thinking, where that depends on the account. */
  readonly caution?: string;
}

/** One fix can uncover another fault, or overlap another fix and have to wait. */
export const MAX_PASSES = 30;
export const MAY_BE_STALE =
  'Thinking follows the changes. On some accounts this model refuses it: if so, remove it from the first change onward.';

/** Applies the fixes of `chosen`, or else mends every error that can be mended, were it sent as it stands. */
export function repair(original: Report, chosen?: readonly Finding[]): Repair {
  const steps = repairing(original, chosen);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** `repair` for a caller that must be able to pause. It yields each history just before it checks that. */
export function* repairing(
  original: Report,
  chosen?: readonly Finding[],
): Generator<readonly Json[], Repair> {
  const changes: Change[] = [];
  let report = asSent(original);
  function* apply(candidates: readonly Change[]): Generator<readonly Json[], boolean> {
    const patch = new Patch();
    const taken = candidates.filter(({ fix }) => patch.add(fix));
    if (taken.length === 0) return false;
    for (const change of taken) changes.push(change);
    report = yield* patched(report.request, patch);
    return true;
  }
  const cautions = new Set<string>();
  const changeFor = ({ rule, path, fix }: Finding): Change[] => {
    try {
      return fix ? [{ rule, path, fix: fix(report.request, original.recorded) }] : [];
    } catch (error) {
      cautions.add(t.fixFailed({ rule, error: messageOf(error) }));
      return [];
    }
  };

  let mayBeStale = false;
  for (let pass = 0; pass < (chosen ? 1 : MAX_PASSES); pass++) {
    if (!(yield* apply((chosen ?? report.findings.filter(isError)).flatMap(changeFor)))) break;
    yield* apply(keepEnding(original.request, report.request));
    const stale = staleThinking(original.request, report.request);
    if (bindingOf(report.request) === 'yes') yield* apply(stale);
    else mayBeStale = stale.length > 0;
  }
  if (mayBeStale) cautions.add(MAY_BE_STALE);
  return { changes, report, ...(cautions.size > 0 && { caution: [...cautions].join(' ') }) };
}

function* patched(request: CheckedRequest, patch: Patch): Generator<readonly Json[], Report> {
  const body = asObject(patch.applyTo(bodyOf(request)));
  const { params, tools } = setupOfBody(body);
  const setup: Setup = {
    ...request.setup,
    ...(patch.betas && { betas: patch.betas }),
    params,
    tools: inherit(request.setup.tools, tools),
    draft: undefined,
  };
  yield asList(body.messages);
  return checkRequest(setup, asList(body.messages), request.as, request.live && {});
}

/** A repaired definition keeps the key and the result source of the one that it came from. */
function inherit(before: readonly ToolEntry[], after: readonly ToolEntry[]): ToolEntry[] {
  const enabled = before.filter((entry) => entry.enabled);
  const unused = new Set(enabled);
  const entries = after.map(({ definition }, index) => {
    const source =
      after.length === enabled.length
        ? enabled[index]
        : [...unused].find((entry) => nameOf(entry.definition) === nameOf(definition));
    if (!source) return newTool(definition);
    unused.delete(source);
    return source.definition === definition ? source : { ...source, definition, draft: undefined };
  });
  return [...entries, ...before.filter((entry) => !entry.enabled)];
}

/** Moving the last message's results away must not turn a request into a prefill. */
function keepEnding(before: CheckedRequest, after: CheckedRequest): Change[] {
  const { messages } = after.pairing;
  const isPaused = (after.rounds.at(-1)?.pending.length ?? 0) > 0;
  if (
    roleOf(before.pairing.messages.at(-1)) !== 'user' ||
    roleOf(messages.at(-1)) !== 'assistant' ||
    isPaused
  )
    return [];
  if (after.rounds.at(-1)?.unanswered.length) return [];
  const path = ['messages', messages.length];
  return [
    {
      rule: 'prefill',
      path,
      fix: {
        title: t.endOnPlaceholder,
        edits: [insert(path, [continuation()])],
      },
    },
  ];
}

export function staleThinking(before: CheckedRequest, after: CheckedRequest): Change[] {
  if (bindingOf(after) === 'no') return [];
  const [old, now] = [before.pairing.messages, after.pairing.messages];
  const isSameStart = samePreamble(before.setup, after.setup);
  const message = isSameStart ? commonPrefixLength(old, now, sameMessage) : 0;
  const essence = (messages: readonly Json[]): Json[] => blocksOf(messages[message]).map(essenceOfBlock);
  const stale = thinkingFrom(
    after,
    message,
    isSameStart ? commonPrefixLength(essence(old), essence(now), sameJson) : 0,
  );
  const [first] = stale;
  if (!first) return [];
  const title = `Remove ${plural(stale.length, 'thinking block')} signed for the history as it was before the repair`;
  return [{ rule: 'thinking-binding', path: blockPath(first), fix: dropBlocks(title, stale) }];
}
