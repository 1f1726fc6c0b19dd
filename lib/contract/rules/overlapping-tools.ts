import { asObject, asString } from '@/lib/protocol/json';
import { tool } from '../examples';
import { nameOf } from '../request';
import type { Rule } from '../rule';

/** The same words in any order, case or spelling of the gaps between them. */
function wordsOf(text: string): string {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words)].sort().join(' ');
}

const signatures = new WeakMap<object, readonly (readonly [string, string])[]>();

export const overlappingTools: Rule = {
  id: 'overlapping-tools',
  severity: 'advice',
  summary: 'Tools differ in more than the order or case of the words in their names and descriptions.',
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
