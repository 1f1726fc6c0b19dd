import { stringifyJson, textOrJson, tryParseJson, type Json } from '@/lib/protocol/json';
import { valueAt } from '../conditions';

const PLACEHOLDER = /\{\{([^{}"]*)\}\}/g;
const STRING_OR_PLACEHOLDER = new RegExp(`"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"|${PLACEHOLDER.source}`, 'g');

/**
 * Replaces each `{{path}}` with that part of the input, and `{{.}}` with all of it. A template that is a JSON
 * object or list stays one: a value is escaped inside a string, and written as JSON outside one.
 */
export function fillTemplate(template: string, input: Json): string {
  const lookUp = (path: string): Json | undefined => valueAt(input, path.trim().replace(/^\./, ''));
  const fillText = (text: string, escape = (value: string): string => value): string =>
    text.replace(PLACEHOLDER, (_match, path: string) => escape(textOrJson(lookUp(path) ?? '')));

  const isJson =
    typeof tryParseJson(template.replace(PLACEHOLDER, 'null')) === 'object' &&
    /^\s*(\[|\{(?!\{))/.test(template);
  if (!isJson) return fillText(template);
  return template.replace(STRING_OR_PLACEHOLDER, (token, path?: string) =>
    path === undefined
      ? fillText(token, (value) => stringifyJson(value).slice(1, -1))
      : stringifyJson(lookUp(path)),
  );
}
