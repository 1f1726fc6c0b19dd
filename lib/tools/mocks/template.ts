import { stringifyJson, textOrJson, tryParseJson, type Json } from '@/lib/protocol/json';
import { valueAt } from '../conditions';

const PLACEHOLDER = /\{\{([^{}"]*)\}\}/g;
const LONE_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);
/** A string, or what may be a number with placeholders in it. */
const VALUE = new RegExp(`"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"|(?:[\\d.eE+-]|${PLACEHOLDER.source})+`, 'g');
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/**
 * Replaces each `{{path}}` with that part of the input, and `{{.}}` with all of it. A template that is a JSON
 * object or list stays one: a value is escaped inside a string, and written as JSON outside one, unless
 * it is only part of a number.
 */
export function fillTemplate(template: string, input: Json): string {
  const lookUp = (path: string): Json | undefined => valueAt(input, path.trim().replace(/^\./, ''));
  const fillText = (text: string, escape = (value: string): string => value): string =>
    text.replace(PLACEHOLDER, (_match, path: string) => escape(textOrJson(lookUp(path) ?? '')));
  const escaped = (text: string): string => fillText(text, (value) => stringifyJson(value).slice(1, -1));

  if (!isJson(template)) return fillText(template);
  return template.replace(VALUE, (token) => {
    if (token.startsWith('"') || !token.includes('{{')) return escaped(token);
    const path = LONE_PLACEHOLDER.exec(token)?.[1];
    return path === undefined ? numberOrString(fillText(token)) : stringifyJson(lookUp(path));
  });
}

/** Zeros after a value that has decimals of its own only pad them: `3.5.00` is 3.50. */
function numberOrString(text: string): string {
  const padded = text.replace(
    /\.(\d+)\.(0+)$/,
    (_all, own: string, zeros: string) => `.${own.padEnd(zeros.length, '0')}`,
  );
  return NUMBER.test(padded) ? padded : stringifyJson(text);
}

/** A slip in the JSON does not make it text, but `[{{level}}] {{message}}` is text. */
function isJson(template: string): boolean {
  const sample = template.replace(PLACEHOLDER, '1').trim();
  return (
    /^[[{]/.test(sample) && (tryParseJson(sample) !== undefined || /^[[{][[{\s]*".*[\]}]$/s.test(sample))
  );
}
