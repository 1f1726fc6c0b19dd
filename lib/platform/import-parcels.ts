import type { ConversationUpdate } from '@/lib/conversation/builder';
import type { Batch } from '@/lib/formats/stream';

/** As much of a batch as the page can receive without a pause. */
export interface Parcel extends Batch {
  /** False where rows refer to others that are still to come. */
  readonly whole: boolean;
}

const ROWS_PER_PARCEL = 1500;

/** A single document arrives as one batch, however large it is. */
export function* parcelsOf({ updates, progress }: Batch): Generator<Parcel> {
  let packed: ConversationUpdate[] = [];
  let rows = 0;
  for (const { header, page, file } of updates) {
    const length = Math.max(...Object.values(page).map((table: unknown[]) => table.length), 1);
    for (let from = 0; from < length; from += ROWS_PER_PARCEL) {
      if (rows >= ROWS_PER_PARCEL) {
        yield { updates: packed, progress, whole: false };
        [packed, rows] = [[], 0];
      }
      const cut = <Row>(table: readonly Row[]): Row[] => table.slice(from, from + ROWS_PER_PARCEL);
      const { messages, setups, nodes, exchanges } = page;
      packed.push({
        header,
        file,
        page: { messages: cut(messages), setups: cut(setups), nodes: cut(nodes), exchanges: cut(exchanges) },
      });
      rows += Math.min(length - from, ROWS_PER_PARCEL) + header.branches.length;
    }
  }
  yield { updates: packed, progress, whole: true };
}
