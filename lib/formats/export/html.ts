import type { Conversation } from '@/lib/conversation/conversation';
import { textBlob } from '@/lib/util/blob';
import { sleep } from '@/lib/util/sleep';
import { loopstepFileParts } from '../loopstep';
import { dataElementOf, VIEWER_GAPS } from '../report';

/** A multiple of three, so that no line but the last is padded. */
const BYTES_PER_LINE = 720;
const LINES_PER_BATCH = 1000;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** One page that shows exactly this conversation with no network. `viewer` is the text of `VIEWER_FILE`. */
export async function toHtml(conversation: Conversation, viewer: string): Promise<string> {
  const [before, after] = viewer.split(VIEWER_GAPS.data);
  if (before === undefined || after === undefined)
    throw new Error("The report's viewer is missing from this copy of Loopstep.");
  const file = await textBlob(loopstepFileParts(conversation));
  const packed = await new Response(file.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer();
  const opening = before.replaceAll(VIEWER_GAPS.title, () => escaped(conversation.title));
  return opening + dataElementOf(await base64Lines(new Uint8Array(packed))) + after;
}

async function base64Lines(bytes: Uint8Array): Promise<string> {
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; start += BYTES_PER_LINE) {
    const line = btoa(String.fromCharCode(...bytes.subarray(start, start + BYTES_PER_LINE)));
    if (lines.push(`${line}\n`) % LINES_PER_BATCH === 0) await sleep();
  }
  return lines.join('');
}
