import { sleep } from './sleep';

/** How much text is encoded between two frames. */
const CHARACTERS_PER_BATCH = 1_000_000;

/** Text of any length, ended by a line break, without a long task. */
export async function textBlob(parts: Iterable<string>): Promise<Blob> {
  const batches: Blob[] = [];
  let batch = '';
  for (const part of parts) {
    batch += part;
    if (batch.length < CHARACTERS_PER_BATCH) continue;
    batches.push(new Blob([batch]));
    batch = '';
    await sleep();
  }
  return new Blob([...batches, batch, '\n']);
}
