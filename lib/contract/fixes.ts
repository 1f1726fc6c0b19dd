import { stringifyJson, type Json } from '@/lib/protocol/json';
import { remove, set, type Fix } from './edits';
import { dotted, type Path } from './path';
import type { RuleFinding } from './rule';

export const dropField = (path: Path): Fix => ({
  title: `Remove \`${typeof path.at(-1) === 'string' ? path.at(-1) : dotted(path)}\``,
  edits: [remove(path)],
  dropped: [dotted(path)],
});

export const setField = (path: Path, value: Json): Fix => ({
  title: `Set \`${path.at(-1)}\` to \`${stringifyJson(value)}\``,
  edits: [set(path, value)],
});

export const replaceWith = (title: string, path: Path, value: Json): Fix => ({
  title,
  edits: [set(path, value)],
});

export const PLACEHOLDER_TEXT = '[Placeholder added by Loopstep: this message was empty.]';

export const CONTINUATION: Json = {
  role: 'user',
  content: '[Placeholder added by Loopstep.] Please continue.',
};

/** Several slips with one cause, as one finding: it lies at the first, and its fix mends them all. */
export function together(all: readonly (RuleFinding | undefined)[]): RuleFinding | undefined {
  const [first, ...others] = all.filter((finding) => finding !== undefined);
  if (!first || others.length === 0) return first;
  return {
    ...first,
    message: `${first.message} The same goes for ${others.length} more beside it.`,
    fix(request) {
      const fixes = [first, ...others].flatMap(({ fix }) => fix?.(request) ?? []);
      return {
        title: `${fixes[0]?.title}, and mend the other ${others.length} likewise`,
        edits: fixes.flatMap(({ edits }) => edits),
        dropped: fixes.flatMap(({ dropped = [] }) => dropped),
      };
    },
  };
}
