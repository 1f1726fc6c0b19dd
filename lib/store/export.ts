import type { Conversation } from '@/lib/conversation/conversation';
import type { ExporterName } from '@/lib/formats/export/list';
import { loopstepFileParts } from '@/lib/formats/loopstep';
import { convertInWorker } from '@/lib/platform/export-browser';
import { textBlob } from '@/lib/util/blob';

/** The conversation crosses as a Loopstep file, since a structured clone of it would itself be one long task. */
export async function exportInWorker(conversation: Conversation, target: ExporterName): Promise<Blob> {
  const file = await textBlob(loopstepFileParts(conversation));
  return target === 'loopstep' ? file : convertInWorker(file, target);
}
