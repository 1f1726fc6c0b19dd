import { textBlock, typeOf } from '@/lib/protocol/blocks';
import {
  asObject,
  asString,
  isList,
  isObject,
  withFields,
  type Json,
  type JsonObject,
} from '@/lib/protocol/json';
import { isImageType, mediaTypeOf, PDF_TYPE, textIn } from '@/lib/protocol/media';
import { set, type Fix } from './edits';
import { replaceWith } from './fixes';
import { blockPath, dotted, valueAt, type Path } from './path';
import { memoByRequest } from './request';
import { memoByRound } from './rounds';

// Images, documents and search results wherever they lie, and what the rules about them share.

export interface Attachment {
  readonly block: JsonObject;
  readonly source: JsonObject;
  readonly path: Path;
}

const ATTACHED = new Set<Json | undefined>(['image', 'document', 'search_result']);

const mayHoldAny = ({ type, content }: JsonObject): boolean =>
  ATTACHED.has(type) || typeof content === 'object';

/** In messages, in results, and in a document that is made of blocks. */
export const attachmentsIn = memoByRound(({ turnBlocks, followUpBlocks }) => {
  const found: Attachment[] = [];
  const visit = (block: JsonObject, path: Path): void => {
    const source = asObject(block.source);
    if (ATTACHED.has(block.type)) found.push({ block, source, path });
    const within = block.type === 'document' ? ['source', 'content'] : ['content'];
    const inner = valueAt(block, within);
    if (isList(inner))
      inner.forEach(
        (item, index) => ATTACHED.has(typeOf(item)) && visit(asObject(item), [...path, ...within, index]),
      );
  };
  for (const sites of [turnBlocks, followUpBlocks])
    for (const site of sites) if (mayHoldAny(site.block)) visit(site.block, blockPath(site));
  return found;
});

export const allAttachments = memoByRequest(({ rounds }) => {
  const all: Attachment[] = [];
  for (const round of rounds) for (const attachment of attachmentsIn(round)) all.push(attachment);
  return all;
});

/** An image or a document that has a source to check. `block-shape` reports one that has none. */
export const isSourced = ({ block }: Attachment, type: 'image' | 'document'): boolean =>
  block.type === type && isObject(block.source);

/** The API's path to a field of a base64 source. */
export const sourceError = ({ block, path }: Attachment, field: string, complaint: string): string =>
  `${dotted([...path, block.type === 'image' ? 'image' : 'pdf', 'source', 'base64', field])}: ${complaint}`;

const DATA_URL = /^\s*data:[^,]{0,200},/;
/** How much of each end of the data is looked at. */
const SAMPLE = 256;

/** Why data is not plain base64, judged by its two ends. */
export function encodingFault(data: string): 'data-url' | 'respelt' | 'not-base64' | undefined {
  const sample = data.length > 2 * SAMPLE ? data.slice(0, SAMPLE) + data.slice(-SAMPLE) : data;
  if (/^[A-Za-z0-9+/]*={0,2}$/.test(sample)) return data.length % 4 === 0 ? undefined : 'respelt';
  if (DATA_URL.test(sample)) return 'data-url';
  return mediaTypeOf(plainBase64(data.slice(0, SAMPLE))) && /^(?:b')?[\w+/=\s-]*'?$/.test(sample)
    ? 'respelt'
    : 'not-base64';
}

/** Without a `data:` prefix, Python's `b'…'`, line breaks or the URL alphabet, and padded. */
function plainBase64(data: string): string {
  const bare = data
    .replace(DATA_URL, '')
    .replace(/^b'|['\s=]/g, '')
    .replaceAll('-', '+')
    .replaceAll('_', '/');
  return bare.padEnd(Math.ceil(bare.length / 4) * 4, '=');
}

export function withPlaceholder({ block, path }: Attachment, why: string): Fix {
  const text = textBlock(`[Placeholder added by Loopstep: this ${typeOf(block)} was removed, since ${why}.]`);
  return {
    title: `Replace the ${typeOf(block)} with a placeholder`,
    edits: [set(path, withFields(text, { cache_control: block.cache_control }))],
    dropped: [`the \`${typeOf(block)}\` block at ${dotted(path)}`],
  };
}

/** Sends the data as what its bytes show it to be: an image, a PDF or text. Only what is none of these is lost. */
export function asWhatItIs(attachment: Attachment, given = asString(attachment.source.data)): Fix {
  const { block, path } = attachment;
  const data = plainBase64(given);
  const type = encodingFault(data) || data.endsWith('===') ? undefined : mediaTypeOf(data);
  const become = (title: string, kind: string, source: JsonObject): Fix =>
    block.type === kind
      ? replaceWith(title, [...path, 'source'], sameKeys(attachment.source, source))
      : replaceWith(title, path, withFields({ type: kind, source }, { cache_control: block.cache_control }));
  // A document that is made of blocks holds no document.
  const mayBeDocument = !path.includes('source');
  if (isImageType(type) || (type === PDF_TYPE && mayBeDocument)) {
    const source = { type: 'base64', media_type: type, data };
    return become(
      `Send it as \`${type}\`, in plain base64`,
      type === PDF_TYPE ? 'document' : 'image',
      source,
    );
  }
  const text = textIn(data);
  if (text === undefined || !mayBeDocument) return withPlaceholder(attachment, 'the API could not read it');
  return become('Send its text as a plain-text document', 'document', {
    type: 'text',
    media_type: 'text/plain',
    data: text,
  });
}

/** The new source, with its keys in the old one's order. */
function sameKeys(old: JsonObject, source: JsonObject): JsonObject {
  const keys = new Set([...Object.keys(old), ...Object.keys(source)]);
  return withFields({}, Object.fromEntries([...keys].map((key) => [key, source[key]])));
}
