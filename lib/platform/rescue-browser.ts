import type { rescueTranscript } from '@/lib/formats/rescue';
import type { Rescue } from '@/lib/formats/rescue-account';
import { askOnce } from './browser-thread';

/** A rescue reads the whole transcript several times, which would stall the page. */
export function rescueInWorker(file: Blob): Promise<Rescue> {
  const worker = new Worker(new URL('./rescue.worker.ts', import.meta.url), { type: 'module' });
  return askOnce<typeof rescueTranscript, Rescue>(worker, (rescue) => rescue(file));
}
