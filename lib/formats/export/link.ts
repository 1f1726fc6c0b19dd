import type { Conversation } from '@/lib/conversation/conversation';
import { fromBase64, gunzip } from '../bytes';
import { loopstepFileParts } from '../loopstep';
import { gzip, toBase64 } from './gzip';

/** Browsers take far more, but mail and chat programs begin to cut links. It also bounds what one can unpack to. */
export const MAX_LINK_CHARACTERS = 32_000;

const MAX_LINK_BYTES = (MAX_LINK_CHARACTERS * 3) / 4;

/** The Loopstep file, less its raw streams, as gzip in base64url. Undefined where that is too long for a link. */
export function packLink(conversation: Conversation): Promise<string | undefined> {
  const { tree } = conversation;
  const exchanges = tree.exchanges.map(({ sse, ...exchange }) => exchange);
  return packText(loopstepFileParts({ ...conversation, tree: { ...tree, exchanges } }));
}

export async function packText(parts: Iterable<string>): Promise<string | undefined> {
  const packed = await gzip(parts, MAX_LINK_BYTES);
  if (packed.length > MAX_LINK_BYTES) return undefined;
  return toBase64(packed).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** The file that a link holds. */
export async function unpackLink(packed: string): Promise<Blob> {
  if (packed.length > MAX_LINK_CHARACTERS)
    throw new Error('This link is longer than any that Loopstep makes. Ask for the file instead.');
  try {
    return new Blob([await gunzip(fromBase64(packed.replaceAll('-', '+').replaceAll('_', '/')))]);
  } catch (error) {
    throw new Error('This link is damaged, or was cut short on its way. Ask for the file instead.', {
      cause: error,
    });
  }
}
