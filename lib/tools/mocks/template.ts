import { stringifyJson, textOrJson, tryParseJson, type Json } from '@/lib/protocol/json';
import { valueAt } from '../conditions';

const PLACEHOLDER = /\{\{([^{}"]*)\}\}/g;
const STRING_OR_PLACEHOLDER = new RegExp(`"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"|${PLACEHOLDER.source}`, 'g');
const PART_OF_A_NUMBER = /[\d.-]/;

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
  return template.replace(STRING_OR_PLACEHOLDER, (token, path: string | undefined, at: number) => {
    const neighbours = template.charAt(at - 1) + template.charAt(at + token.length);
    return path === undefined || PART_OF_A_NUMBER.test(neighbours)
      ? escaped(token)
      : stringifyJson(lookUp(path));
  });
}

/** A slip in the JSON does not make it text, but `[{{level}}] {{message}}` is text. */
function isJson(template: string): boolean {
  const sample = template.replace(PLACEHOLDER, '1').trim();
  return (
    /^[[{]/.test(sample) && (tryParseJson(sample) !== undefined || /^[[{][[{\s]*".*[\]}]$/s.test(sample))
  );
}
