import type { Conversation } from '@/lib/conversation/conversation';
import { loopstepFileParts } from '../loopstep';
import { dataElementOf, VIEWER_GAPS } from '../report';
import { gzip, toBase64 } from './gzip';

/** A multiple of three, so that no line but the last is padded. */
const BYTES_PER_LINE = 720;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** One page that shows exactly this conversation with no network. `viewer` is the text of `VIEWER_FILE`. */
export async function toHtml(
  conversation: Conversation,
  viewer: string,
  compress: (parts: Iterable<string>) => Promise<Uint8Array> = gzip,
): Promise<string> {
  const [before, after] = viewer.split(VIEWER_GAPS.data);
  if (before === undefined || after === undefined)
    throw new Error("The report's viewer is missing from this copy of Loopstep.");
  const opening = before.replaceAll(VIEWER_GAPS.title, () => escaped(conversation.title));
  return opening + dataElementOf(base64Lines(await compress(loopstepFileParts(conversation)))) + after;
}

function base64Lines(bytes: Uint8Array): string {
  let lines = '';
  for (let start = 0; start < bytes.length; start += BYTES_PER_LINE)
    lines += `${toBase64(bytes.subarray(start, start + BYTES_PER_LINE))}\n`;
  return lines;
}
