import { download } from '@/components/ui/download';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Exporter } from '@/lib/formats/export/list';
import { sleep } from '@/lib/util/sleep';

/** How much text is encoded between two frames. */
const CHARACTERS_PER_BATCH = 1_000_000;

export async function saveAs(
  { fileName, write, parts }: Exporter,
  conversation: Conversation,
): Promise<void> {
  const batches: Blob[] = [];
  let batch = '';
  for (const part of parts?.(conversation) ?? [write(conversation)]) {
    batch += part;
    if (batch.length < CHARACTERS_PER_BATCH) continue;
    batches.push(new Blob([batch]));
    batch = '';
    await sleep();
  }
  download(fileName(conversation.title || 'conversation'), new Blob([...batches, batch, '\n']));
}
