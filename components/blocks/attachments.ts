import { formatBytes } from '@/components/ui/format';
import { contentBlocks, isBlock, textBlock } from '@/lib/protocol/blocks';
import type { Json } from '@/lib/protocol/json';
import { IMAGE_TYPES } from './media';

/** As base64, this nearly fills the 32 MB that a request may have. */
const LARGEST_FILE = 20e6;

export const attachmentsOf = (content: Json | undefined): Json[] =>
  contentBlocks(content).filter((block) => !isBlock(block, 'text'));

/** A result's `content`: a plain string for as long as there is only text. */
export function contentFrom(text: string, attachments: readonly Json[]): Json {
  if (attachments.length === 0) return text;
  return text ? [textBlock(text), ...attachments] : attachments;
}

export async function blockFromFile(file: File): Promise<Json> {
  const { name: title, type: media_type } = file;
  if (file.size > LARGEST_FILE) {
    throw new Error(
      `${title} has ${formatBytes(file.size)}. An attachment may have ${formatBytes(LARGEST_FILE)}.`,
    );
  }
  if (IMAGE_TYPES.includes(media_type)) {
    return { type: 'image', source: { type: 'base64', media_type, data: await base64Of(file) } };
  }
  if (media_type === 'application/pdf') {
    return { type: 'document', title, source: { type: 'base64', media_type, data: await base64Of(file) } };
  }
  const data = await file.text();
  if (data.includes('\0'))
    throw new Error(`${title} cannot be attached. The API takes PNG, JPEG, GIF, WebP, PDF and UTF-8 text.`);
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
