import { asObject, asString } from '@/lib/protocol/json';
import { labelOf } from '@/lib/protocol/tools';
import { apiErrorOf, type Report } from './check';
import { blockPath, isWithin, valueAt, type Path } from './path';
import { bodyOf, type CheckedRequest } from './request';
import type { Finding, Rule } from './rule';
import { RULES } from './rules';

/** An error's text, however it was mangled on the way, and what it may mean. */
export interface ApiError {
  /** The rules that the API words like this, the likeliest first. Empty where the wording is not known. */
  readonly rules: readonly Rule[];
  /** As the API gave it, so it may name the kind of a block or a tool on the way. */
  readonly path?: Path;
  /** The text without escapes, white space, or a terminal's frames and colours. */
  readonly compact: string;
}

/** Where in a request an error points. */
export interface Target {
  readonly path: Path;
  /** The checker's own finding for it, which knows the cause. */
  readonly finding?: Finding;
}

/** Far longer than any error with its stack trace. */
const MAX_LENGTH = 50_000;
const PATH = /(messages|tools|system)((?:\.\d+)(?:\.[\w$]+)*)/;
const CALL_ID = /toolu_\w{4}/;
const ERROR_WORDS = /invalidrequesterror|badrequesterror|apierror400|errorcode400|validationexception/;
const ERROR_FIELD = /["']error\\*["']\s*:\s*\{\s*\\*["'](?:message|code)|["']type\\*["']\s*:\s*\\*["']error/;
const TRACEBACK_FRAME = /File "[^"\n]+", line \d.*(?:\n[ \t]+\S.*)*/g;
/** How the Python SDK begins an error. What comes before is a traceback, full of the user's own words. */
const PYTHON_OPENING = 'Errorcode:';
const MESSAGE = /\brole\\*["']?\s*[:=]\s*\\*["'](?:user|assistant)/;
const DEFINITION = /["'](?:name|type|model)\\*["']\s*:|\b(?:name|type):\s*["']/;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '');

function compacted(text: string): string {
  const compact = text
    .slice(0, MAX_LENGTH)
    .replace(/[\s\u2500-\u257f\u23bf]+/g, '')
    .replace(/(?<!\\)\\+u([0-9a-f]{4})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/&(?:quot|#\d+|#x[0-9a-f]+);|\\+[nr]?|\p{Cc}?\[[\d;]+m/gu, '');
  return compact.slice(Math.max(0, compact.lastIndexOf(PYTHON_OPENING)));
}

/** The validator behind the API ends many errors like this. What comes before tells more. */
const COMMON_ENDINGS = new Set(
  [
    'Field required',
    'Input should be a valid',
    'Extra inputs are not permitted',
    'does not match any of the expected tags',
    'Input does not match the expected shape',
  ].map(lettersOf),
);

/** The most particular first. */
const WORDINGS = RULES.flatMap((rule) =>
  (rule.wording ?? []).map((text) => ({ rule, words: lettersOf(text) })),
).sort(
  (left, right) =>
    Number(COMMON_ENDINGS.has(left.words)) - Number(COMMON_ENDINGS.has(right.words)) ||
    right.words.length - left.words.length,
);

export function readApiError(text: string): ApiError {
  const compact = compacted(text);
  const letters = lettersOf(compact);
  const matches = WORDINGS.filter(({ words }) => letters.includes(words));
  const best = matches.filter(({ rule }) => rule === matches[0]?.rule);
  const rules = matches
    .filter(({ words }) => best.some((own) => own.words === words))
    .map(({ rule }) => rule);
  const [, root, steps] = PATH.exec(compact) ?? [];
  const path =
    root && steps
      ? [
          root,
          ...steps
            .split('.')
            .slice(1)
            .map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
        ]
      : undefined;
  return { rules: [...new Set(rules)], path, compact };
}

/** Whether pasted text is an error alone. One that comes with its request is a trace. */
export function isApiError(text: string): boolean {
  // A traceback quotes lines of code, which may hold the outline of a message.
  if (text.length > MAX_LENGTH || MESSAGE.test(text.replace(TRACEBACK_FRAME, ''))) return false;
  const { rules, compact } = readApiError(text);
  if (ERROR_WORDS.test(lettersOf(compact))) return true;
  return rules.length > 0 && (ERROR_FIELD.test(text) || !DEFINITION.test(text));
}

/** An id is surer than a path: the API counts messages after merging those of one role. */
export function locate(error: ApiError, { request, findings }: Report): Target | undefined {
  const letters = lettersOf(error.compact);
  const quoted = findings.find((finding) => letters.includes(lettersOf(apiErrorOf(finding))));
  if (quoted) return { path: quoted.path, finding: quoted };

  const byId = pathsById(error, request);
  // The error is about some other conversation.
  if (byId.length === 0 && CALL_ID.test(error.compact)) return undefined;
  const named = byId[0] ?? existingPart(error.path, request) ?? pathByToolName(error, request);
  const candidates = findings.filter((finding) => error.rules.some(({ id }) => id === finding.rule));
  const quotesAnId = (finding: Finding): boolean =>
    byId.some((path) => isWithin(finding.path, path) || finding.apiError?.includes(idAt(path, request)));
  const finding =
    candidates.find(quotesAnId) ??
    candidates.find(({ path }) => named && isWithin(path, named)) ??
    candidates.find(({ path }) => named && isWithin(path, named.slice(0, 2))) ??
    (byId.length === 0 && (named ?? error.path)?.[0] !== 'tools' ? candidates[0] : undefined);
  const path = finding?.path ?? named;
  return path && { path, finding };
}

function idAt(path: Path, request: CheckedRequest): string {
  const block = asObject(valueAt(request.pairing.messages, path.slice(1)));
  return asString(block.id ?? block.tool_use_id);
}

function pathsById({ compact, rules }: ApiError, { pairing }: CheckedRequest): Path[] {
  const isAboutResult = rules[0]?.id.includes('orphan') || rules[0]?.id === 'duplicate-result';
  const quoted = pairing.entries
    .flatMap(({ calls, results }) => [...calls, ...results])
    .filter(({ id }) => id.length >= 4 && compact.includes(id));
  const ids = [...new Set(quoted.map(({ id }) => id))];
  // `toolu_1` is part of `toolu_12`.
  const whole = new Set(ids.filter((id) => !ids.some((other) => other !== id && other.includes(id))));
  const rank = (placed: (typeof quoted)[number]): number => Number('call' in placed !== isAboutResult);
  return quoted
    .filter(({ id }) => whole.has(id))
    .sort((left, right) => rank(left) - rank(right))
    .map((placed) => blockPath(placed));
}

/** As much of the API's path as the request has, without the steps that name a kind. */
function existingPart(path: Path | undefined, request: CheckedRequest): Path | undefined {
  const body = bodyOf(request);
  if (!path || valueAt(body, path.slice(0, 2)) === undefined) return undefined;
  return path.reduce<Path>(
    (found, step) => (valueAt(body, [...found, step]) === undefined ? found : [...found, step]),
    [],
  );
}

function pathByToolName({ compact }: ApiError, { tools }: CheckedRequest): Path | undefined {
  const name = /Tool(?:reference)?['"`]([\w.-]+)['"`]/.exec(compact)?.[1];
  const index = tools.findIndex((tool) => labelOf(tool) === name);
  return index >= 0 ? ['tools', index] : undefined;
}
