import { messageOf } from '@/lib/protocol/failure';

const PRESETS = ['keys', 'emails', 'paths', 'images'] as const;
export type Preset = (typeof PRESETS)[number];

/** One thing to redact. The `text` of a pattern has its slashes and flags. */
export type Term = { readonly kind: Preset } | { readonly kind: 'text' | 'pattern'; readonly text: string };

export const nameOf = (term: Term): string => ('text' in term ? term.text : term.kind);

const PATTERN = /^\/(.+)\/([gimsu]*)$/s;

/** A term as `--redact` takes it. Throws where it could not work. */
export function parseTerm(text: string): Term {
  const preset = PRESETS.find((name) => name === text);
  if (preset) return { kind: preset };
  if (text.trim() === '') throw new Error('The text to redact is empty.');
  if (!PATTERN.test(text)) return { kind: 'text', text };
  try {
    patternOf(text);
  } catch (error) {
    throw new Error(`${text} is not a regular expression: ${messageOf(error).split(': ').at(-1)}.`, {
      cause: error,
    });
  }
  return { kind: 'pattern', text };
}

/** It is the engine's own, which nothing can stop from within: see `timeLimitMs`. */
export function patternOf(text: string): RegExp {
  const [, source = '', flags = ''] = PATTERN.exec(text) ?? [];
  // Without `u`, `\p{L}` would quietly match nothing.
  const needed = /\\p\{/i.test(source) ? 'gu' : 'g';
  return new RegExp(source, [...new Set(flags + needed)].join(''));
}

/** How long a host lets a redaction run before it takes a pattern to be backtracking for ever. */
export const timeLimitMs = (fileBytes: number): number => 10_000 + Math.ceil(fileBytes / 1000);

export const TOO_SLOW =
  'Redaction took too long, and nothing was written. A pattern with a repeat inside a repeat, such as /(a+)+b/, can take for ever.';
