import { formatBytes } from '@/components/ui/format';
import t from '@/lib/messages/en/blocks';
import { contentBlocks, isBlock, textBlock, textOf } from '@/lib/protocol/blocks';
import type { Json } from '@/lib/protocol/json';
import { dimensionsOf, isImageType, mediaTypeOf, PDF_TYPE } from '@/lib/protocol/media';
import { utf8Of } from '@/lib/util/utf8';

/** As base64, this nearly fills the 32 MB that a request may have. */
const LARGEST_FILE = 20e6;

export const attachmentsOf = (content: Json | undefined): Json[] =>
  contentBlocks(content).filter((block) => !isBlock(block, 'text'));

/** A result's `content`: a plain string for as long as there is only text. */
export function contentFrom(text: string, attachments: readonly Json[]): Json {
  if (attachments.length === 0) return text;
  return text ? [textBlock(text), ...attachments] : attachments;
}

export const withAttachments = (content: Json | undefined, blocks: readonly Json[]): Json =>
  contentFrom(textOf(content), [...attachmentsOf(content), ...blocks]);

/** Goes by the bytes, as the API does: the type that a browser gives comes from the file's name. */
export async function blockFromFile(file: File): Promise<Json> {
  const { name: title, size, type: namedType } = file;
  const refusal = (why: string): Error => new Error(t.cannotAttach({ name: title, why }));
  if (size === 0) throw refusal(t.fileEmpty);
  if (size > LARGEST_FILE)
    throw refusal(t.fileTooLarge({ size: formatBytes(size), most: formatBytes(LARGEST_FILE) }));

  const bytes = new Uint8Array(await file.arrayBuffer());
  const media_type = mediaTypeOf(bytes);
  if (isImageType(media_type) && dimensionsOf(bytes)) {
    return { type: 'image', source: { type: 'base64', media_type, data: await base64Of(file) } };
  }
  if (media_type === PDF_TYPE) {
    return { type: 'document', title, source: { type: 'base64', media_type, data: await base64Of(file) } };
  }
  if (isImageType(namedType) || namedType === PDF_TYPE) {
    throw refusal(
      isImageType(media_type)
        ? t.imageDamaged
        : `It is named as ${namedType}, but holds ${media_type ?? 'something else'}.`,
    );
  }
  const data = utf8Of(bytes);
  if (data === undefined) throw refusal(t.fileUnsupported);
  return { type: 'document', title, source: { type: 'text', media_type: 'text/plain', data } };
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
