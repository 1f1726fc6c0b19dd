import { nextTask } from './next-task';

const BATCH = { characters: 1_000_000, parts: 10_000 };

/** Text of any length, ended by a line break, without a long task. */
export async function textBlob(parts: Iterable<string>): Promise<Blob> {
  const batches: Blob[] = [];
  let [batch, count] = ['', 0];
  for (const part of parts) {
    batch += part;
    if (batch.length < BATCH.characters && ++count < BATCH.parts) continue;
    batches.push(new Blob([batch]));
    [batch, count] = ['', 0];
    await nextTask();
  }
  return new Blob([...batches, batch, '\n']);
}
