import { blocksOf, isKnownBlockType, partOf, typeOf } from '@/lib/protocol/blocks';
import { faultyField, malformed } from '../blocks';
import { user } from '../examples';
import { blockPath } from '../path';
import type { Rule } from '../rule';

export const blockShape: Rule = {
  id: 'block-shape',
  severity: 'error',
  summary:
    'A block is an object with a `type` and that type’s fields. A type that Loopstep does not know only warns.',
  cause: 'The block was built by hand or by another SDK, or storage dropped a field.',
  wording: ['Field required', 'Input should be a valid', 'does not match any of the expected tags'],
  example: { messages: [user({ type: 'text', text: { city: 'Oslo' } })] },

  block: {
    any(site) {
      if (faultyField(site.block))
        return malformed(blocksOf(site.owner.message)[site.index], blockPath(site));
      const type = typeOf(site.block);
      if (isKnownBlockType(type)) return undefined;
      return (
        type !== 'image_url' &&
        partOf(site.block) === 'content' && {
          path: blockPath(site),
          severity: 'warning',
          message: `Loopstep does not know the block type \`${type}\`. Unless it is new, the API will refuse it.`,
        }
      );
    },
  },
};
