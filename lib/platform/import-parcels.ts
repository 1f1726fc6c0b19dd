import { sizeOfBlocks } from '@/lib/contract/size';
import type { ConversationUpdate } from '@/lib/conversation/builder';
import type { Batch } from '@/lib/formats/stream';
import { blocksOf } from '@/lib/protocol/blocks';

/** As much of a batch as the page can receive without a pause. */
export interface Parcel extends Batch {
  /** False where rows refer to others that are still to come. */
  readonly whole: boolean;
}

/** The page cannot pause while it receives a parcel, and the worker cannot time that, so this goes by count. */
const ROWS_PER_PARCEL = 1500;
/** Nodes outnumber messages only where rewritten histories repeat them, and those are three numbers each. */
const NODES_PER_ROW = 10;
/** A screenshot or a long result counts as many rows. */
const BYTES_PER_ROW = 10_000;

/** A single document arrives as one batch, however large it is. */
export function* parcelsOf({ updates, progress }: Batch): Generator<Parcel> {
  let packed: ConversationUpdate[] = [];
  let rows = 0;
  for (const { header, page, file } of updates) {
    const { messages, setups, nodes, exchanges } = page;
    const bytes = messages.reduce<number>((sum, message) => sum + sizeOfBlocks(blocksOf(message)).bytes, 0);
    const weight = Math.max(
      bytes / BYTES_PER_ROW,
      messages.length,
      setups.length,
      exchanges.length,
      nodes.length / NODES_PER_ROW,
      1,
    );
    const parts = Math.ceil(weight / ROWS_PER_PARCEL);
    for (let part = 0; part < parts; part++) {
      if (part > 0 || rows >= ROWS_PER_PARCEL) {
        yield { updates: packed, progress, whole: false };
        [packed, rows] = [[], 0];
      }
      const cut = <Row>(table: readonly Row[]): Row[] => {
        const size = Math.ceil(table.length / parts);
        return table.slice(part * size, (part + 1) * size);
      };
      packed.push({
        header,
        file,
        page: { messages: cut(messages), setups: cut(setups), nodes: cut(nodes), exchanges: cut(exchanges) },
      });
      rows += weight / parts + header.branches.length;
    }
  }
  yield { updates: packed, progress, whole: true };
}
