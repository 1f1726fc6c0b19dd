import t from '@/lib/messages/en/findings';
import { stringifyJson, type Json } from '@/lib/protocol/json';
import { remove, set, type Fix } from './edits';
import { dotted, type Path } from './path';
import type { RuleFinding } from './rule';

export const dropField = (path: Path): Fix => ({
  title: t.removeField({ field: typeof path.at(-1) === 'string' ? String(path.at(-1)) : dotted(path) }),
  edits: [remove(path)],
  dropped: [dotted(path)],
});

export const setField = (path: Path, value: Json): Fix => ({
  title: t.setField({ field: String(path.at(-1)), value: stringifyJson(value) }),
  edits: [set(path, value)],
});

export const replaceWith = (title: string, path: Path, value: Json): Fix => ({
  title,
  edits: [set(path, value)],
});

export const continuation = (): Json => ({ role: 'user', content: t.placeholderPrompt });

/** Several slips with one cause, as one finding: it lies at the first, and its fix mends them all. */
export function together(all: readonly (RuleFinding | undefined)[]): RuleFinding | undefined {
  const [first, ...others] = all.filter((finding) => finding !== undefined);
  if (!first || others.length === 0) return first;
  return {
    ...first,
    message: t.sameForOthers({ message: first.message, others: others.length }),
    fix(request) {
      const fixes = [first, ...others].flatMap(({ fix }) => fix?.(request) ?? []);
      return {
        title: t.mendOthers({ title: fixes[0]?.title ?? '', others: others.length }),
        edits: fixes.flatMap(({ edits }) => edits),
        dropped: fixes.flatMap(({ dropped = [] }) => dropped),
      };
    },
  };
}
