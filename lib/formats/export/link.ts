import type { Conversation } from '@/lib/conversation/conversation';
import { fromBase64, gunzip } from '../bytes';
import { toLoopstepFile } from '../loopstep';

/** Browsers take far more, but mail and chat programs begin to cut links. It also bounds what one can unpack to. */
export const MAX_LINK_CHARACTERS = 32_000;

/** Even with gzip at its best, no more than this fits in a link. */
const MAX_FILE_CHARACTERS = MAX_LINK_CHARACTERS * 750;

/** The Loopstep file, less its raw streams, as gzip in base64url. Undefined where that is too long for a link. */
export function packLink(conversation: Conversation): Promise<string | undefined> {
  const { tree } = conversation;
  const exchanges = tree.exchanges.map(({ sse, ...exchange }) => exchange);
  return packText(toLoopstepFile({ ...conversation, tree: { ...tree, exchanges } }));
}

export async function packText(file: string): Promise<string | undefined> {
  if (file.length > MAX_FILE_CHARACTERS) return undefined;
  const packed = await new Response(
    new Blob([file]).stream().pipeThrough(new CompressionStream('gzip')),
  ).arrayBuffer();
  if ((packed.byteLength * 4) / 3 > MAX_LINK_CHARACTERS) return undefined;
  const base64 = btoa(String.fromCharCode(...new Uint8Array(packed)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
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
