import { asObject, asString } from '@/lib/protocol/json';
import { tool } from '../examples';
import { nameOf } from '../request';
import type { Rule } from '../rule';

/** Verbs that tell a model nothing about which of two tools to call. */
const SYNONYMS = new Map(
  [
    ['get', 'fetch', 'retrieve', 'read', 'load', 'lookup'],
    ['search', 'find', 'query'],
    ['create', 'add', 'new', 'make'],
    ['update', 'edit', 'modify', 'change'],
    ['delete', 'remove'],
    ['run', 'execute', 'exec'],
  ].flatMap((verbs) => verbs.map((verb) => [verb, verbs.join()] as const)),
);
const FILLERS = new Set(['a', 'an', 'the', 'tool']);

/** The same for texts that differ only in such verbs and fillers, or in the order, case and joining of words. */
function wordsOf(text: string): string {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const meant = words.filter((word) => !FILLERS.has(word)).map((word) => SYNONYMS.get(word) ?? word);
  return [...new Set<string>(meant)].sort().join(' ');
}

const signatures = new WeakMap<object, readonly (readonly [string, string])[]>();

export const overlappingTools: Rule = {
  id: 'overlapping-tools',
  severity: 'advice',
  summary:
    'Names and descriptions differ in more than word order, case, or a synonym such as `get` and `fetch`.',
  cause:
    'One definition was copied from another, or two sources offer the same thing. Merge them, or say when to use which.',
  example: { tools: [tool(), tool({ name: 'get_forecast' })] },

  request({ tools }) {
    const owners = new Map<string, string>();
    return tools.map(asObject).map((definition, index) => {
      const name = nameOf(definition);
      const signature =
        signatures.get(definition) ??
        ['name', 'description'].map((field) => [field, wordsOf(asString(definition[field]))] as const);
      signatures.set(definition, signature);
      const clashes = signature.flatMap(([field, words]) => {
        const owner = owners.get(`${field} ${words}`) ?? name;
        owners.set(`${field} ${words}`, owner);
        return words && owner !== name
          ? [
              {
                path: ['tools', index, field],
                message: `The model can hardly tell this ${field} from that of \`${owner}\`.`,
              },
            ]
          : [];
      });
      return clashes[0];
    });
  },
};
