import { stringifyJson, type Json } from '@/lib/protocol/json';
import { remove, set, type Fix } from './edits';
import { dotted, type Path } from './path';

export const dropField = (path: Path): Fix => ({
  title: `Remove \`${path.findLast((step) => typeof step === 'string')}\``,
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
