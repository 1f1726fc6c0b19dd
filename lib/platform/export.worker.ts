import { expose } from 'comlink';
import { rowAt } from '@/lib/conversation/tree';
import { EXPORTERS, type ExporterName } from '@/lib/formats/export/list';
import { readConversations } from '@/lib/formats/read';
import { textBlob } from '@/lib/util/blob';

/** Does for a Loopstep file what `loopstep convert` does. */
async function convert(file: Blob, target: ExporterName): Promise<Blob> {
  const { conversations } = await readConversations([{ name: 'The conversation', blob: file }]);
  return textBlob([EXPORTERS[target].write(rowAt(conversations, 0))]);
}

export type Convert = typeof convert;

expose(convert);
