import type { ExporterName } from '@/lib/formats/export/list';
import { askOnce } from './browser-thread';
import type { Convert } from './export.worker';

export function convertInWorker(file: Blob, target: ExporterName): Promise<Blob> {
  const worker = new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' });
  return askOnce<Convert, Blob>(worker, (convert) => convert(file, target));
}
