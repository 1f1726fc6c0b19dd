import { isList, keysOf, type Json, type JsonObject } from '@/lib/protocol/json';
import { rename, set, type Edit } from '../edits';
import { call, exchange, result } from '../examples';
import { messagePath, type Path } from '../path';
import type { RuleFinding, Rule } from '../rule';

export const loneSurrogate: Rule = {
  id: 'lone-surrogate',
  severity: 'error',
  summary: 'No string holds half of a UTF-16 surrogate pair. The API reads such a body as invalid JSON.',
  cause:
    'Text was cut to a length in the middle of an emoji, or was decoded with `surrogateescape`. Call `toWellFormed()` after cutting.',
  wording: [
    'no low surrogate in string',
    'invalid high surrogate in string',
    'invalid low surrogate in string',
    'lone leading surrogate',
    'surrogates not allowed',
    'unexpected end of hex escape',
  ],
  example: exchange([call()], [result({ content: 'Rain \ud83c… [cut]' })]),

  request: ({ params }) => halvesIn(params, []),
  tool: halvesIn,
  message: (entry) => halvesIn(entry.message, messagePath(entry)),
};

const QUICK_DEPTH = 64;

/** Nearly every value is whole, and this tells so without allocating. */
function isSurelyWhole(value: Json | undefined, depth = 0): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value !== 'object' || value === null) return true;
  if (depth > QUICK_DEPTH) return false;
  if (isList(value)) {
    for (const item of value) if (!isSurelyWhole(item, depth + 1)) return false;
  } else {
    for (const key of keysOf(value))
      if (!key.isWellFormed() || !isSurelyWhole(value[key], depth + 1)) return false;
  }
  return true;
}

/** A value and the way back to the root, which becomes a path only where there is something to report. */
interface Visit {
  readonly value: JsonObject | readonly Json[];
  readonly from?: Visit;
  readonly step?: Path[number];
}

function halvesIn(root: Json, base: Path): RuleFinding[] | undefined {
  if (isSurelyWhole(root)) return undefined;
  const findings: RuleFinding[] = [];
  const pending: Visit[] = typeof root === 'object' && root ? [{ value: root }] : [];
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { value } = visit;
    for (const step of isList(value) ? value.keys() : Object.keys(value)) {
      const item = (value as JsonObject)[step];
      if (typeof step === 'string' && !step.isWellFormed())
        findings.push(half(rename(pathOf(base, visit, step), step.toWellFormed())));
      if (typeof item === 'object' && item) pending.push({ value: item, from: visit, step });
      else if (typeof item === 'string' && !item.isWellFormed())
        findings.push(half(set(pathOf(base, visit, step), item.toWellFormed())));
    }
  }
  return findings;
}

function pathOf(base: Path, visit: Visit, last: Path[number]): Path {
  const steps = [last];
  for (let at: Visit | undefined = visit; at?.step !== undefined; at = at.from) steps.push(at.step);
  return [...base, ...steps.reverse()];
}

const half = (edit: Edit): RuleFinding => ({
  path: edit.path,
  message: 'This holds half of a surrogate pair, which is not a character.',
  apiError: 'The request body is not valid JSON: no low surrogate in string',
  fix: () => ({ title: 'Put U+FFFD in place of the half', edits: [edit] }),
});
