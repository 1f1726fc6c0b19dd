// What a lesson's schema cannot see: steps that nothing could pass, and names that refer to nothing.
import type { Path } from '@/lib/contract/path';
import { describeMismatch } from '@/lib/contract/phrases';
import { TOOL_KEYS } from '@/lib/contract/rules/unknown-field';
import type { PlannedCall } from '@/lib/conversation/simulation';
import { isList, type JsonObject } from '@/lib/protocol/json';
import { validate } from '@/lib/protocol/schema';
import { STOP_REASON_NAMES } from '@/lib/protocol/stop-reasons';
import { labelOf } from '@/lib/protocol/tools';
import type { Case, ToolChanges } from '@/lib/suites/file';
import { inPattern, misspelt, mistakeIn, suggestion, type Mistake } from '@/lib/suites/mistakes';
import type { Change, Goal, LessonFile, Opening, WrittenStep } from './file';

type Mistakes = Generator<Mistake, undefined>;

export function* mistakesIn(file: LessonFile): Mistakes {
  const changes = file.steps.flatMap((step, index) => changesIn(step, ['steps', index]));
  const definitions = [file, ...file.steps, ...changes.map(([change]) => change)].flatMap((part) =>
    'tools' in part && Array.isArray(part.tools) ? (part.tools as JsonObject[]) : [],
  );
  const tools = [...new Map(definitions.map((tool) => [labelOf(tool), tool])).values()].filter(labelOf);

  /** What a suite would refuse in this case or variant, were it given every tool of the lesson. */
  function* asSuite(at: Path, part: Case, toolChanges?: ToolChanges): Mistakes {
    const cases = [{ ...part, prompt: '' }];
    const mistake = mistakeIn({ tools, cases, variants: { only: { tools: toolChanges } } });
    if (mistake) yield { ...mistake, path: [...at, ...mistake.path.slice(2)] };
  }
  function* inOpening({ tools: own, request, mocks, script }: Opening, at: Path): Mistakes {
    yield* asSuite(at, { tools: own });
    yield* asSuite(at, { request, mocks, script });
    for (const [turn, { calls = [] }] of (script ?? []).entries())
      for (const [index, call] of calls.entries())
        yield* inCall(call, [...at, 'script', turn, 'calls', index]);
  }
  /** The simulator would pass over such a call and improvise, with no word of why. */
  function* inCall({ name, input }: PlannedCall, at: Path): Mistakes {
    if (changes.some(([change]) => 'tools' in change && name in change.tools)) return;
    const faults = definitions
      .filter((tool) => labelOf(tool) === name)
      .map(({ input_schema = {} }) => validate(input_schema, input).mismatches?.[0]);
    if (faults[0] && faults.every(Boolean))
      yield {
        path: [...at, 'input'],
        reason: `This input does not fit \`${name}\`. ${describeMismatch(faults[0])}`,
      };
  }
  function* inGoal(goal: Goal | undefined, at: Path): Mistakes {
    for (const { path, reason } of asSuite([], { expect: goal }))
      yield { path: [...at, ...path.slice(1)], reason };
    yield* asSuite(at, { request: { ...goal?.request, tools: undefined, messages: undefined } });
    yield* inPattern(goal?.result?.matches, [...at, 'result', 'matches']);
    const stop = goal?.stop_reason;
    if (stop !== undefined && !STOP_REASON_NAMES.some((name) => name === stop)) {
      const reason = `\`${stop}\` is no stop reason.${suggestion(stop, STOP_REASON_NAMES)}`;
      yield { path: [...at, 'stop_reason'], reason };
    }
  }

  if (file.lang !== undefined && !isLanguageTag(file.lang))
    yield { path: ['lang'], reason: `\`${file.lang}\` is no language tag, as \`fr\` and \`zh-TW\` are.` };
  yield* inOpening(file, []);
  yield* inTools(file, []);
  for (const [index, step] of file.steps.entries()) {
    const at = ['steps', index];
    if (file.steps.findIndex(({ name }) => name === step.name) < index)
      yield { path: [...at, 'name'], reason: `Two steps are named \`${step.name}\`.` };
    yield* inKind(step, at);
    yield* inOpening(step, at);
    yield* inTools(step, at);
    yield* inGoal(step.expect, [...at, 'expect']);
    for (const [nth, { when }] of (step.hints ?? []).entries())
      yield* inGoal(when, [...at, 'hints', nth, 'when']);
  }
  for (const [change, at] of changes) {
    const verbs = Object.keys(change).filter(
      (key) => !('result' in change && ['is_error', 'call'].includes(key)),
    );
    if (verbs.length !== 1 || ['is_error', 'call'].includes(verbs[0] ?? ''))
      yield {
        path: at,
        reason: 'An action does one thing, such as `user` or `result`. Give each its own `-`.',
      };
    if ('tools' in change && !isList(change.tools)) yield* asSuite(at, {}, change.tools as ToolChanges);
    else yield* inOpening(change as Opening, at);
  }
}

/** Not for an action's tools, which may be wrong on purpose. */
function* inTools({ tools = [] }: Opening, at: Path): Mistakes {
  for (const [index, tool] of tools.entries()) yield* misspelt(tool, [...at, 'tools', index], TOOL_KEYS);
}

function* inKind(step: WrittenStep, at: Path): Mistakes {
  const { choices, expect, solution } = step;
  for (const key of choices ? (['solution', 'hints'] as const) : (['afterwards'] as const))
    if (step[key])
      yield {
        path: [...at, key],
        reason: `A step ${choices ? 'with' : 'without'} \`choices\` has no \`${key}\`.`,
      };
  if (!choices) {
    if (!expect) yield { path: at, reason: 'A step needs `expect` or `choices`, or nothing could pass it.' };
    if (!solution?.length)
      yield { path: at, reason: 'A step with `expect` needs a `solution`, such as `solution: [run]`.' };
    return;
  }
  if (!choices.some(({ right }) => right))
    yield { path: [...at, 'choices'], reason: 'No choice is right. Mark one with `right: true`.' };
  for (const [index, { label }] of choices.entries())
    if (choices.findIndex((other) => other.label === label) < index)
      yield { path: [...at, 'choices', index], reason: `Two choices say \`${label}\`.` };
}

function changesIn({ start, solution, afterwards, choices = [] }: WrittenStep, at: Path): [Change, Path][] {
  return [
    ...Object.entries({ start, solution, afterwards }).map(([key, actions]) => ({ actions, path: [key] })),
    ...choices.map(({ play }, index) => ({ actions: play, path: ['choices', index, 'play'] })),
  ].flatMap(({ actions = [], path }) =>
    actions.flatMap((action, index): [Change, Path][] =>
      typeof action === 'string' ? [] : [[action, [...at, ...path, index]]],
    ),
  );
}

/** `Intl` also takes a word such as `French`, which names no language to a browser. */
function isLanguageTag(tag: string): boolean {
  try {
    return new Intl.Locale(tag).language.length <= 3;
  } catch {
    return false;
  }
}
