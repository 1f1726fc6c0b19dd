import { wrap } from 'comlink';
import type { rescueTranscript } from '@/lib/formats/rescue';
import type { Rescue } from '@/lib/formats/rescue-account';
import { browserThread } from './browser-thread';

/** A rescue reads the whole transcript several times, which would stall the page. */
export async function rescueInWorker(file: Blob): Promise<Rescue> {
  const thread = browserThread(
    new Worker(new URL('./rescue.worker.ts', import.meta.url), { type: 'module' }),
  );
  try {
    return await Promise.race([wrap<typeof rescueTranscript>(thread.endpoint)(file), thread.crashed]);
  } finally {
    thread.terminate();
  }
}
