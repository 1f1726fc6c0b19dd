import { download } from '@/components/ui/download';
import type { Conversation } from '@/lib/conversation/conversation';
import type { Exporter } from '@/lib/formats/export/list';
import { textBlob } from '@/lib/util/blob';

export async function saveAs(
  { fileName, write, parts }: Exporter,
  conversation: Conversation,
): Promise<void> {
  const file = await textBlob(parts?.(conversation) ?? [write(conversation)]);
  download(fileName(conversation.title || 'conversation'), file);
}
